#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// Appends a normalised text as it is typed in haste or on a foreign keyboard: in lower case, with
// no accents, and with "ss" for "ß".
void append_unaccented(Text& folded, std::string_view text);

}  // namespace ec
