#pragma once

#include "search/search.h"

namespace ec {

// Whether words follow the cursor on its line.
bool is_mid_sentence(const Query& query);

// The longest start of the suggestion after which the model expects the text behind the cursor;
// none if there is no such start. Whether a start fits depends on no later piece. As Search::run(),
// it may name missing nodes first.
Outcome cut_to_fit(Workspace& workspace, const Search& search, const Suggestion& suggestion);

}  // namespace ec
