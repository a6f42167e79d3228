// The name in one entry of an address header.
#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// The name with the given name first, and without comments, roles and what follows a comma:
// `Reed, Tom (Sales)` is Tom Reed. Where the phrase has no name, a first.last address gives one.
// A department or a company keeps its name, which read_person() knows to be nobody's. Both texts
// are normalised.
Text display_name(std::string_view phrase, std::string_view address);

// Whether the part before the address's "@" spells this word of a name.
bool is_in_address(std::string_view word, std::string_view address);

// Whether the text is only degrees, titles or a legal form, which belong to the name before it.
bool is_appendage(std::string_view text);

// The text without what stands in round or square brackets.
Text without_comments(std::string_view text);

}  // namespace ec
