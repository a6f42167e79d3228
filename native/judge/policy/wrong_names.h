#pragma once

#include <string_view>

#include "judge/query/query.h"

namespace ec {

// Whether the last word of `text` is the wrong person for the place, a misspelt name, or a title
// that guesses a gender. `ends_line` is whether the model expects a line break next.
bool ends_in_wrong_name(const Query& query, std::string_view text, bool ends_line);

}  // namespace ec
