// What may be stored of a mail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// Raise it when the rules remove more. Every stored text then passes them again.
constexpr uint64_t kScrubEdition = 2;

// Of a body. What is longer was pasted, not typed.
constexpr size_t kLongestBody = size_t{16} << 10U;

// In stored text, a row of zeros only looks like a phone's or an account's number.
enum class Stage : uint8_t { kWritten, kStored };

// The writer's own words: normalised, and without quotes, signature, contact lines, what is
// withheld and the values of digits. Lines of `previous` count as quotes. Empty if no word is left.
Text scrub_body(std::string_view text, std::string_view subject = {},
                std::string_view previous = {}, Stage stage = Stage::kWritten);
Text scrub_stored_body(std::string_view body, std::string_view subject);
// As it is stored where the subject or the earlier mail asks for a secret.
Text scrub_answer(std::string_view text);
Text scrub_subject(std::string_view text, Stage stage = Stage::kWritten);
// Their names alone.
Text scrub_recipients(std::string_view text);
// These two take what that has given.
Text scrub_stored_names(std::string_view names);
Wiped<std::string_view> stored_names(std::string_view names);

struct Scrubbed {
  Text subject;
  Text body;
  uint64_t origin;  // a hash of both with their digits, and of `previous`. It is never 0
};
Scrubbed scrub_sent(std::string_view text, std::string_view subject, std::string_view previous);

// With a blank for each word that is not an everyday one, unless it `is_harmless`.
Text without_rare_words(std::string_view text,
                        const std::function<bool(std::string_view)>& is_harmless = {});

// Digits are 0, and control characters other than a line break are spaces.
Text flattened(std::string_view text);

}  // namespace ec
