// What may be stored of a mail.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// Of a body. What is longer was pasted, not typed.
constexpr size_t kLongestBody = size_t{16} << 10U;

// The writer's own words: normalised, and without quotes, signature, contact lines, what is
// withheld and the values of digits. Lines of `previous` count as quotes. Empty if no word is left.
Text scrub_body(std::string_view text, std::string_view subject = {},
                std::string_view previous = {});
// The same, as it is stored where the subject or the earlier mail asks for a secret.
Text scrub_answer(std::string_view text);
Text scrub_subject(std::string_view text);
// Their names alone.
Text scrub_recipients(std::string_view text);

// Digits are 0, and control characters other than a line break are spaces.
Text flattened(std::string_view text);

}  // namespace ec
