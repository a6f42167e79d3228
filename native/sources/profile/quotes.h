#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// The body that split_mail finds, less the long lines that stand in `previous`. Both arguments are
// normalised. In doubt it cuts: a line not learned costs little.
Text own_text(std::string_view text, std::string_view previous);

}  // namespace ec
