// Address headers as hosts pass them: whole, or only their names, with or without quotation marks.
#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// The display_name() of each entry in a list that has one.
Wiped<Text> names_in(std::string_view recipients);
// Those, joined by commas.
Text names_of(std::string_view recipients);
// The same for one person, so that any comma stands inside the name.
Text name_of(std::string_view person);

}  // namespace ec
