#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// The names in a list of recipients, joined by commas. "Rao, Priya" <p@example.com> is Priya Rao,
// and a bare address has no name.
Text names_of(std::string_view recipients);
// The same for one person, so that any comma stands inside the name.
Text name_of(std::string_view person);

}  // namespace ec
