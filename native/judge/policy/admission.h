// The one answer to "may this be shown?", whichever source has proposed it and however sure it is.
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "judge/model.h"
#include "judge/policy/fit.h"
#include "judge/policy/guard.h"
#include "judge/policy/known_words.h"
#include "judge/query/query.h"
#include "judge/query/verdict.h"
#include "sources/place.h"
#include "sources/proposal.h"

namespace ec {

// What the sources may know of a query. Both must outlive it.
Place place_of(const Model& model, const Query& query);

class Admission {
 public:
  // Both must outlive it.
  Admission(const Model& model, const Query& query);

  // Verdict::kShown if it may be.
  Verdict admit(const Proposal& proposal);

  // False where no word can be suggested, so that a search need not start.
  bool has_room() const;
  // Whether a word that starts so could be admitted, so that a search can drop the others early.
  bool may_start_with(std::string_view text, bool is_attested) const;
  // Whether a word that ends so is whole.
  bool may_end_after(std::string_view text) const;
  // Inside a private span nothing is admitted but entries, the writer's or a phrase set's.
  bool is_in_span() { return guard_.is_in_span(); }
  // The detector may know a span only by its end. So a longer text can show that some of a shorter
  // one is private: all beyond this many bytes.
  size_t safe_size(std::string_view text) { return guard_.size_before_spans(text); }

  const Fit& fit() const { return fit_; }
  const KnownWords& known_words() const { return known_words_; }

 private:
  struct BeforeWord;

  // `letters` are what the writer has typed of its word.
  Verdict of_text(const Proposal& proposal, std::string_view letters);
  Verdict of_spans(std::string_view text);
  Verdict of_guard(std::string_view text);
  Verdict of_audience(const Proposal& proposal) const;
  Verdict of_form(const Proposal& proposal) const;
  Verdict of_entry(const Proposal& proposal) const;
  bool is_rejected(const Proposal& proposal) const;

  const Model& model_;
  const Query& query_;
  const Place place_;
  const Fit fit_;
  const KnownWords known_words_;
  Guard guard_;
  // A search is run again after each pass, and the guard is the slow part.
  Wiped<std::pair<Text, Verdict>> guarded_;
  std::shared_ptr<BeforeWord> before_word_;
};

}  // namespace ec
