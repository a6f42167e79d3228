// Where what the writer usually says meets what this mail says.
#pragma once

#include <string_view>

#include "sources/place.h"

namespace ec {

// What this mail has in place of `word`, which the profile recalls after `before`: other months,
// days, counts or names that start with the typed `letters`. None if nothing contradicts it.
Wiped<Text> facts_against(const Place& place, std::string_view before, std::string_view letters,
                          std::string_view word);

}  // namespace ec
