// What may take the place of a typed word, however likely it is.
#pragma once

#include <string_view>

#include "judge/model.h"
#include "judge/policy/known_words.h"
#include "judge/query/query.h"

namespace ec {

// Whether it would turn the word into its opposite, or one pronoun into another.
bool reverses(const Model& model, std::string_view typed, std::string_view meant);

// Whether the writer has taken back a correction of the word.
bool is_undone(const Query& query, std::string_view word);

// Whether the word that ends the typed text is never corrected unasked.
bool is_left_alone(const Model& model, const Query& query, const KnownWords& known);

// Whether it makes a rare name or an acronym of small letters. Nearly any letters spell one, as
// "pa" and "ie" do.
bool makes_name(const Lexicon& lexicon, const KnownWords& known, std::string_view typed,
                std::string_view meant);

// "Dutton" is no slip for "Sutton", nor "Anand" for two words: there are too many names that no
// lexicon has. `before` is the text before the word.
bool swaps_name(const Lexicon& lexicon, const KnownWords& known, std::string_view before,
                std::string_view typed, std::string_view meant);

}  // namespace ec
