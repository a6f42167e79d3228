// "{to}" and "{sender}" in the writer's own text, which is normalised.
#pragma once

#include <string_view>

#include "base/wiped.h"
#include "language/people/people.h"

namespace ec {

bool has_placeholder(std::string_view text);

// Where a name is not known for sure, the text is reworded to do without it.
Text with_names(std::string_view text, const People& people);

}  // namespace ec
