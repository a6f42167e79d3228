// Which words a suggestion may have: those of the lexicon, the context, the draft and the profile.
#pragma once

#include <optional>
#include <string_view>

#include "judge/policy/own_slips.h"
#include "judge/query/query.h"
#include "sources/lexicon/lexicon.h"

namespace ec {

class KnownWords {
 public:
  // The arguments must outlive it.
  KnownWords(const Lexicon& lexicon, const Manifest& manifest, const Query& query);

  // False with no lexicon, and in text of another language. Then every word passes.
  bool applies() const { return applies_; }

  // The same, unless the host has named another language for the field.
  bool may_correct() const { return applies_ && is_in_field_language_; }

  // Whether each word that `text` adds to the typed text, or finishes, is known.
  bool has_all_of(std::string_view text) const;
  // The same where its last word may still go on.
  bool may_start_with(std::string_view text) const;

  // Whether the context, the draft, the profile or the phrase set has the word. A slip in the
  // profile does not count.
  bool is_own(std::string_view word) const;
  // Whether a word of the context or the draft that the lexicon lacks starts with this one.
  bool starts_own_word(std::string_view word) const;
  // False for the spelling that this writer does not use.
  bool suits(const Lexicon::Entry& entry) const;
  // The word as this writer spells it; empty if they spell it so already, or nothing tells.
  Text respelled(std::string_view word) const;
  // False for a unit of the profile that is a slip, or in the spelling that the writer has left.
  bool may_recall(std::string_view unit) const;
  // Only with a profile.
  bool is_picked(std::string_view word) const;

 private:
  Variety variety() const;
  bool is_of_entry(std::string_view word) const;
  bool has(std::string_view word) const;
  bool has_start(std::string_view start) const;
  bool judge(std::string_view text, bool may_go_on) const;

  const Lexicon& lexicon_;
  const OwnSlips slips_;
  const Query& query_;
  bool applies_;
  bool is_in_field_language_;
  Text folded_draft_;                       // without the word at the cursor
  mutable std::optional<Variety> variety_;  // few searches need it
};

}  // namespace ec
