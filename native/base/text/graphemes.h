// Characters as a person sees them, in any spelling.
#pragma once

#include <string_view>

namespace ec {

// A letter with its marks, a whole emoji, or a line break. What cannot be seen goes with the
// character before it.
std::string_view last_grapheme(std::string_view text);

}  // namespace ec
