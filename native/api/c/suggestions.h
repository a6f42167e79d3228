#pragma once

#include "edge_compose.h"
#include "judge/query/suggestion.h"

namespace ec::c {

// A list for the host to free. Null if there is none.
ec_suggestion* hand_out(Suggestions suggestions);

// A program built with the first header may pass its own copy of a suggestion, whose `struct_size`
// is ours but which has only that header's fields. So no more is read than the caller has vouched
// for.
constexpr size_t kFirstSuggestionSize = offsetof(ec_suggestion, confidences);
// From the public fields alone.
Suggestion read_suggestion(const ec_suggestion* given, size_t known_size = kFirstSuggestionSize);

}  // namespace ec::c
