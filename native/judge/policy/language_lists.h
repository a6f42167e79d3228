#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "judge/policy/language.h"
#include "judge/policy/word_set.h"

namespace ec {

// Finds the entries of a bundle's own word lists, in text whose case is folded.
//
// Without spaces, an entry matches wherever its characters stand in a row. The dictionary only
// tells where two innocent words spell one by chance, so a wrong cut seldom lets one through.
class LanguageLists {
 public:
  // `pronouns` are those that the host has not allowed. The language must outlive it.
  LanguageLists(const Language& language, std::span<const std::string> pronouns);

  // Whether text[from, to) has part of a blocked word or of harm, or follows harm in one sentence.
  bool blocks(std::string_view text, size_t from, size_t to) const;
  bool has_pronoun(std::string_view text, size_t from, size_t to) const;

 private:
  bool matches(const WordSet& set, std::string_view text, size_t from, size_t to) const;
  int count_loose_ends(std::string_view text, Word match) const;

  const Dictionary& dictionary_;
  WordSet blocked_;
  WordSet harm_;
  WordSet pronouns_;
  WordSet innocent_;
};

}  // namespace ec
