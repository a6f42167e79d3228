// From normalised text back to the host's own, which is what a host has to delete.
#pragma once

#include <optional>
#include <string_view>

#include "judge/query/suggestion.h"

namespace ec {

// The shortest end of `spelled` that normalises to `normalised`.
std::optional<std::string_view> end_as_spelled(std::string_view spelled,
                                               std::string_view normalised);

// Makes each `replaced` an end of `spelled`. A suggestion goes if that does not hold all its word.
void respell(Suggestions& suggestions, std::string_view spelled);

// The start of `after` that is of one word with the end of `before`. Both are the host's own.
std::string_view rest_of_word(std::string_view before, std::string_view after);

// The candidates were made for `spelled`, which ends with the `rest` of a word that the cursor
// stands in. Makes each replace both halves, and leaves out those for the next word.
void split_at_cursor(Suggestions& candidates, std::string_view spelled, std::string_view rest);

}  // namespace ec
