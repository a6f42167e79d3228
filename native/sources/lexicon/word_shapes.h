// What a word's own letters say of it, where the lexicon lacks it. Each takes a key.
#pragma once

#include <string_view>

#include "sources/lexicon/lexicon.h"

namespace ec {

struct WordShape {
  bool has_prefix = false;  // each of these is beside a word of the lexicon
  bool has_suffix = false;
  bool is_compound = false;
};
WordShape shape_of(const Lexicon& lexicon, std::string_view key);

// People misspell the inside of a word, by its vowels, its doubled letters and their order. Jargon
// that is near a word differs at an end or in a consonant, as "systemd" and "rebase" do.
bool is_misspelling_of(std::string_view meant, std::string_view key);

// As "sooo" is. One letter too many, as in "tomorrrow", is a slip.
bool is_stretched(const Lexicon& lexicon, std::string_view key);

// Whether one has a negating prefix where the other has none, or one that does not negate. `meant`
// may be several words.
bool differs_in_negating_prefix(const Lexicon& lexicon, std::string_view typed,
                                std::string_view meant);

}  // namespace ec
