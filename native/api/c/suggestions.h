#pragma once

#include "edge_compose.h"
#include "judge/query/suggestion.h"

namespace ec::c {

// A list for the host to free. Null if there is none.
ec_suggestion* hand_out(Suggestions suggestions);

// From the public fields alone.
Suggestion read_suggestion(const ec_suggestion* given);

}  // namespace ec::c
