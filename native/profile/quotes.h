#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// The text without what it quotes, the lines that introduce quotes, and its signature block. Both
// arguments are normalised. In doubt it cuts: a line not learned costs little.
Text own_text(std::string_view text, std::string_view previous);

}  // namespace ec
