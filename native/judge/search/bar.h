// A keyboard's candidates and corrections, where the bundle has a lexicon.
#pragma once

#include <vector>

#include "judge/search/search.h"

namespace ec {

// Whether single words are asked for, in the lexicon's language.
bool is_for_bar(const Search& search);

Outcome find_candidates(Workspace& workspace, Search& search);
// For the word that ends the typed text.
Outcome find_correction(Workspace& workspace, Search& search);

// The nodes that the next key will most likely need, when `shown` is in the bar.
std::vector<MissingNodes> missing_for_next_word(Workspace& workspace, const Search& search,
                                                const Suggestions& shown);

}  // namespace ec
