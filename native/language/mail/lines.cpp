#include "language/mail/lines.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec::mail {
namespace {

constexpr size_t kShortestRule = 5;

bool is_direction_mark(char32_t code) {
  return code == 0x061C || code == 0x200E || code == 0x200F || (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

char32_t ascii_form(char32_t code) {
  if (is_space(code) || code < ' ') return ' ';
  if (code < 0x80) return code;
  if (code >= 0xFF01 && code <= 0xFF5E) return code - 0xFF01 + '!';
  if (!is_digit(code)) return code;
  // Unicode has each script's digits in a row, from zero.
  char32_t zero = code;
  while (is_digit(zero - 1)) --zero;
  return '0' + (code - zero) % 10;
}

}  // namespace

Line::Line(std::string_view text) : spelled(text) {
  const std::string_view head = head_of(trimmed(text), kLongestMarker);
  for (size_t at = 0; at < head.size();) {
    const auto [code, size] = character_at(head, at);
    if (!is_direction_mark(code)) append_utf8(plain, ascii_form(code));
    at += size;
  }
  plain = Text(trimmed(plain));
}

Wiped<Line> read_lines(std::string_view text, size_t most) {
  Wiped<Line> lines;
  for (size_t at = 0; at <= text.size() && lines.size() < most;) {
    at += lines.emplace_back(text.substr(at, text.find('\n', at) - at)).spelled.size() + 1;
  }
  return lines;
}

Text joined(Lines lines) {
  Text text;
  for (const Line& line : lines) {
    text.append(line.spelled.substr(0, line.spelled.find_last_not_of(" \t") + 1)) += '\n';
  }
  return Text(trimmed(text));
}

size_t count_blank(Lines lines, size_t most) {
  size_t count = 0;
  while (count < std::min(most, lines.size()) && lines[count].is_blank()) ++count;
  return count;
}

bool has(std::string_view text, std::string_view part) { return text.find(part) != text.npos; }

bool ends_in_one_of(std::string_view text, std::string_view bytes) {
  return !text.empty() && bytes.find(text.back()) != bytes.npos;
}

std::string_view stripped(std::string_view text, std::string_view bytes) {
  text.remove_prefix(std::min(text.find_first_not_of(bytes), text.size()));
  return text.substr(0, text.find_last_not_of(bytes) + 1);
}

std::string_view from_first_word(std::string_view text) {
  while (!text.empty() && !is_word_character(character_at(text, 0).code)) {
    text.remove_prefix(character_at(text, 0).size);
  }
  return text;
}

Wiped<std::string_view> tokens_of(std::string_view text, std::string_view gaps) {
  Wiped<std::string_view> tokens;
  for (size_t at = 0; (at = text.find_first_not_of(gaps, at)) != text.npos;) {
    at += tokens.emplace_back(text.substr(at, text.find_first_of(gaps, at) - at)).size();
  }
  return tokens;
}

size_t count_characters(std::string_view text, bool (*is_counted)(char32_t)) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    count += is_counted(character_at(text, at).code) ? 1 : 0;
  }
  return count;
}

bool starts_in_lower_case(std::string_view word) {
  const char32_t code = character_at(word, 0).code;
  // Latin, Greek, Cyrillic and Armenian, and the block of further Latin and Greek letters.
  const bool has_case = code < 0x0590 || (code >= 0x1E00 && code < 0x2000);
  return has_case && category_of(code) == Category::kLetter;
}

size_t count_lower_case_words(std::string_view text) {
  return static_cast<size_t>(std::ranges::count_if(tokens_of(text), starts_in_lower_case));
}

bool is_rule(std::string_view plain) {
  const auto is_stroke = [](char32_t code) {
    return std::u32string_view(U"-_=*~—―─━").find(code) != std::u32string_view::npos;
  };
  const size_t strokes = count_characters(plain, is_stroke);
  return strokes >= kShortestRule &&
         strokes == count_characters(plain, [](char32_t code) { return code != ' '; });
}

}  // namespace ec::mail
