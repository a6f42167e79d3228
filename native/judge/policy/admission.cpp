#include "judge/policy/admission.h"

#include <algorithm>

#include "base/text/emoji.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/policy/meaning.h"
#include "judge/policy/replacing.h"
#include "judge/policy/wrong_names.h"
#include "judge/query/suggestion.h"
#include "language/people/salutations.h"
#include "sources/mail/names.h"
#include "sources/profile/forms.h"

namespace ec {
namespace {

// A word that a line break follows with this chance stands alone, as a signature does.
constexpr double kEndsLine = 0.35;
constexpr size_t kChosenPronoun = 2;  // letters: "h" could be any of them

std::string_view before_last_word(std::string_view text) {
  text.remove_suffix(unfinished_size(text));
  return text.substr(0, last_word_start(text));
}

bool is_lone_closing_mark(std::string_view text) {
  return count_characters(text) == 1 && is_closing_punctuation(character_at(text, 0).code);
}

// Empty unless the text makes one of the mail's literals whole.
Wiped<LiteralRest> literals_like(const Query& query, std::string_view text) {
  const bool has_lead = query.follows_word && text.starts_with(' ');
  const Text typed = Text(tail_of(query.typed, 2 * kLongestLiteral)) + (has_lead ? " " : "");
  Wiped<LiteralRest> fitting = literals_after(query.context->facts.literals, typed);
  text.remove_prefix(has_lead ? 1 : 0);
  if (std::ranges::find(fitting, text, &LiteralRest::rest) == fitting.end()) fitting.clear();
  return fitting;
}

}  // namespace

Place place_of(const Model& model, const Query& query) {
  return {.context = *query.context,
          .memory = query.recalls() ? query.memory.get() : nullptr,
          .entries = query.entries(),
          .examples = query.examples.get(),
          .lexicon = model.lexicon,
          .dictionary = model.language.dictionary,
          .typed = query.typed,
          .after = query.after,
          .follows_word = query.follows_word,
          .is_for_phrase = query.goal.style == Style::kPhrase,
          .is_for_bar = query.goal.candidates > 0,
          .may_replace = query.goal.may_replace(),
          .max_words = query.goal.max_words,
          .chance_of_start = {}};
}

struct Admission::BeforeWord {
  BeforeWord(const Model& model, Query earlier)
      : query(std::move(earlier)), admission(model, query) {}
  const Query query;
  Admission admission;
};

Admission::Admission(const Model& model, const Query& query)
    : model_(model),
      query_(query),
      place_(place_of(model, query)),
      fit_(model.manifest().context_template, query.typed, query.after),
      known_words_(model.lexicon, model.manifest(), query),
      guard_(model.blocked, query.context->secrets, query.context->people,
             tail_of(query.typed, kWindowBytes), query.after) {}

Verdict Admission::admit(const Proposal& proposal) {
  if (!proposal.replaced.empty() && !is_given(proposal.source)) {
    // A correction's own search has weighed each word that it changes.
    if (place_.is_for_bar && reverses(model_, proposal.replaced, proposal.text))
      return Verdict::kContradicted;
    // The writer has chosen what it means. The rest is judged as if nothing of it were typed.
    const size_t kept = query_.typed.size() - proposal.replaced.size();
    if (!before_word_ || before_word_->query.typed.size() != kept) {
      Query earlier = query_;
      earlier.typed.resize(kept);
      before_word_ = make_wiped<BeforeWord>(model_, std::move(earlier));
    }
    return before_word_->admission.of_text(proposal, proposal.replaced);
  }
  const std::string_view begun =
      std::string_view(query_.typed).substr(last_word_start(query_.typed));
  const Verdict verdict = of_text(
      proposal, last_word_start(proposal.text) == 0 && continues_word(proposal.text) ? begun : "");
  const bool may_mean_other = verdict == Verdict::kShown && !is_given(proposal.source);
  return may_mean_other && changes_meaning(model_, place_, proposal) ? Verdict::kContradicted
                                                                     : verdict;
}

Verdict Admission::of_text(const Proposal& proposal, std::string_view letters) {
  const std::string_view text = proposal.text;
  // What withholds the text comes first, since an explanation shows the text of all the rest.
  const bool is_entry = is_given(proposal.source);
  Verdict verdict = is_entry ? of_entry(proposal) : of_guard(text);
  // A keyboard guesses nobody's gender by finishing or mending what the writer has begun.
  if (verdict == Verdict::kPronoun && query_.goal.is_for_words() &&
      letters.size() >= kChosenPronoun) {
    verdict = of_spans(text);
  }
  if (verdict == Verdict::kShown && !is_entry) verdict = of_audience(proposal);
  if (verdict == Verdict::kShown && !is_entry) verdict = of_form(proposal);
  return verdict == Verdict::kShown && is_rejected(proposal) ? Verdict::kRejected : verdict;
}

// It is the host's or the writer's own text: of the guard, only the host's block list applies.
Verdict Admission::of_entry(const Proposal& proposal) const {
  const std::string_view text = proposal.text;
  std::string_view typed = query_.typed;
  typed.remove_suffix(proposal.replaced.size());
  if (model_.blocked.is_blocked_by_host({typed, text, query_.after})) return Verdict::kBlocked;
  if (continues_word(query_.after)) return Verdict::kMisfit;
  return !proposal.is_asked_for && fit_.repeats_after(text) ? Verdict::kRepeat : Verdict::kShown;
}

Verdict Admission::of_guard(std::string_view text) {
  for (const auto& [judged, verdict] : guarded_) {
    if (judged == text) return verdict;
  }
  const Ruling ruling = guard_.judge_words(text);
  const Verdict verdict = ruling == Ruling::kBlocked   ? Verdict::kBlocked
                          : ruling == Ruling::kPronoun ? Verdict::kPronoun
                                                       : of_spans(text);
  return guarded_.emplace_back(text, verdict).second;
}

Verdict Admission::of_spans(std::string_view text) {
  const bool is_private = safe_size(text) < text.size() || guard_.retraces_span(text);
  return is_private ? Verdict::kPrivate : Verdict::kShown;
}

// The profile's own lookups ask the audience too, so that what it forbids sways no chance. This
// also holds for what the model makes of the examples, and for any source that is yet to come.
Verdict Admission::of_audience(const Proposal& proposal) const {
  // A greeting and a signature are for everybody.
  if (place_.memory == nullptr || proposal.is_customary) return Verdict::kShown;
  const Ngrams& ngrams = place_.memory->ngrams;
  const Text whole = Text(last_sentence(tail_of(query_.typed, kAfterBytes))) + proposal.text;
  const size_t typed = whole.size() - proposal.text.size();
  for (const Word& place : find_words(whole)) {
    if (place.end <= typed) continue;
    const std::string_view word = place.in(whole);
    const bool is_told = proposal.source == Source::kProfile && is_withheld(ngrams, word) &&
                         !known_words_.is_picked(word);
    if (is_told || (query_.examples && query_.examples->retells(ngrams, head_of(whole, place.end))))
      return Verdict::kConfidential;
  }
  return Verdict::kShown;
}

Verdict Admission::of_form(const Proposal& proposal) const {
  const std::string_view text = proposal.text;
  if (continues_word(query_.after)) return Verdict::kMisfit;
  // The only way for a digit or a symbol to pass. A bar may list several, but ghost text would
  // have to guess which is meant.
  if (const Wiped<LiteralRest> literals = literals_like(query_, text); !literals.empty()) {
    if (fit_.repeats_after(text)) return Verdict::kRepeat;
    return literals.size() > 1 && !place_.is_for_bar ? Verdict::kContradicted : Verdict::kShown;
  }
  if (!fit_.fits(text, query_.follows_word) &&
      !(is_emoji(bare(text)) && place_.is_for_bar && fit_.can_space(text))) {
    return Verdict::kMisfit;
  }
  if (fit_.repeats(text)) return Verdict::kRepeat;
  const Text whole = query_.typed + proposal.text;
  if (is_lone_closing_mark(text)) return Verdict::kShown;
  if (ends_inside_name(query_.context->people, whole) ||
      ends_in_wrong_name(query_, whole, proposal.odds.line_ends >= kEndsLine)) {
    return Verdict::kWrongName;
  }
  const std::string_view word = std::string_view(whole).substr(last_word_start(whole));
  const bool is_known = proposal.is_recalled   ? known_words_.may_recall(word)
                        : proposal.is_attested ? known_words_.respelled(word).empty()
                                               : known_words_.has_all_of(text);
  return is_known ? Verdict::kShown : Verdict::kUnknownWord;
}

bool Admission::is_rejected(const Proposal& proposal) const {
  if (query_.rejected.empty() || proposal.is_asked_for) return false;
  const uint64_t id = proposal.id != 0
                          ? proposal.id
                          : first_word_id(query_.typed, proposal.text, place_.dictionary);
  return std::ranges::find(query_.rejected, id) != query_.rejected.end();
}

bool Admission::has_room() const {
  const char32_t last = character_before(query_.typed, query_.typed.size()).code;
  // A tail ends with its sentence, and goes on below a closing.
  return fit_.has_room() &&
         !(query_.follows_word && (ends_sentence(last) || awaits_signature(query_.typed)));
}

bool Admission::may_start_with(std::string_view text, bool is_attested) const {
  return fit_.can_start_with(text) && (is_attested ? known_words_.has_all_of(before_last_word(text))
                                                   : known_words_.may_start_with(text));
}

bool Admission::may_end_after(std::string_view text) const {
  return fit_.can_end_after(text) &&
         !ends_inside_name(query_.context->people, query_.typed + Text(text));
}

}  // namespace ec
