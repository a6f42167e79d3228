// The memory counts units, not tokens, so that a name is one event and any bundle can use it.
// A unit is a word or an emoji with the one space before it, or any other character.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/wiped.h"

namespace ec {

size_t unit_end(std::string_view text, size_t at);
Wiped<std::string_view> units_of(std::string_view text);

// Without its space.
inline std::string_view bare(std::string_view unit) {
  return unit.size() > 1 && unit.front() == ' ' ? unit.substr(1) : unit;
}

// Where the unit starts that the text's next letter would be part of.
size_t open_unit_start(std::string_view text);

}  // namespace ec
