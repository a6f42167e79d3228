#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// Of Latin, Greek and Cyrillic letters. Others stay as they are.
Text capitalised(std::string_view word);
Text in_capitals(std::string_view word);

bool starts_with_capital(std::string_view word);
// It has two letters or more, and all are capitals.
bool is_in_capitals(std::string_view word);

// With either apostrophe, too.
bool starts_in_any_case(std::string_view word, std::string_view letters);
// The rest of such a word, in a case that suits the typed letters: "hub" after "git" for "GitHub".
Text rest_as_typed(std::string_view word, std::string_view letters);
// Its apostrophes stay as they are.
Text in_lower_case(std::string_view word);

// With the kind of apostrophe that `typed` last had. Unchanged if that has none.
Text with_apostrophes_of(std::string_view typed, Text text);
bool has_apostrophe(std::string_view word);

}  // namespace ec
