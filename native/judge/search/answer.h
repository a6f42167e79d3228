#pragma once

#include "judge/search/search.h"

namespace ec {

// The answer to a search's query, with its phrase set if it has one. As Search::run(), it runs no
// pass, and is called again once the nodes that it lacks exist.
Outcome answer(Workspace& workspace, Search& search);

// Whether the suggestion goes on with an entry of the query's phrase set.
bool is_of_phrase_set(const Query& query, std::string_view text);

}  // namespace ec
