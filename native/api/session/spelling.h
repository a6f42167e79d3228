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

}  // namespace ec
