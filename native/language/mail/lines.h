// A mail's lines, and the shapes of words that hold in any language.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/wiped.h"

namespace ec::mail {

// In bytes. No marker that a client writes is longer, and no rule reads more of a line.
constexpr size_t kLongestMarker = 1000;

struct Line {
  Line() = default;
  explicit Line(std::string_view text);

  bool is_blank() const { return plain.empty(); }

  std::string_view spelled;
  // Its start as the rules read it: trimmed, without direction marks, and with ASCII for all digits
  // and spaces and for full-width punctuation.
  Text plain;
};
using Lines = std::span<const Line>;

// The lines point into `text`, which is normalised.
Wiped<Line> read_lines(std::string_view text, size_t most);
// Without white space at the end of a line, or around the whole.
Text joined(Lines lines);
// How many lines at the start are blank, up to `most`.
size_t count_blank(Lines lines, size_t most);

bool has(std::string_view text, std::string_view part);
bool ends_in_one_of(std::string_view text, std::string_view bytes);
// Without the ASCII characters `bytes` at either end.
std::string_view stripped(std::string_view text, std::string_view bytes);
std::string_view from_first_word(std::string_view text);
// What stands between the ASCII characters `gaps`.
Wiped<std::string_view> tokens_of(std::string_view text, std::string_view gaps = " ");

size_t count_characters(std::string_view text, bool (*is_counted)(char32_t));
// False in a script that has no capitals.
bool starts_in_lower_case(std::string_view word);
size_t count_lower_case_words(std::string_view text);

// A line of dashes, underscores or the like.
bool is_rule(std::string_view plain);

}  // namespace ec::mail
