// Keys and tokens that their shape gives away.
#include <algorithm>

#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr size_t kMinKey = 10;

bool in_key(char c) { return alnum(c) || c == '_' || c == '-' || c == '+' || c == '/'; }

bool has_known_prefix(const PlainText& text, size_t begin, size_t end) {
  static const Lexicon prefixes("key_prefixes", {"any case", "capitals"});
  const auto match = prefixes.prefix_at(text, begin);
  if (!match) return false;
  const std::string_view rest = text.slice(match.end, end);
  if (match.section == 1) {
    const bool has_capital = std::ranges::any_of(text.slice(begin, match.end), upper);
    return has_capital && end - begin >= 16 && rest.find_first_of("/-") > 8 &&
           (std::ranges::any_of(rest, digit) || std::ranges::count_if(rest, upper) >= 6);
  }
  return std::ranges::any_of(rest, digit) || std::ranges::count_if(rest, upper) >= 3 ||
         std::min(rest.size(), rest.find_first_of("-_/")) >= 16;
}

// Hexadecimal, or changing between digits, capitals and small letters far more often than a name.
bool looks_random(std::string_view token) {
  size_t digits = 0, letters = 0, hex_digits = 0, changes = 0;
  char last = '\0';
  for (const char c : token) {
    digits += digit(c) ? 1U : 0U;
    letters += letter(c) ? 1U : 0U;
    hex_digits += hex(c) ? 1U : 0U;
    if (alnum(c) && alnum(last) && (digit(c) != digit(last) || (upper(c) && lower(last)))) {
      ++changes;
    }
    last = c;
  }
  const size_t size = digits + letters;
  if (digits == 0 || letters == 0 || size < 20) return false;
  return (hex_digits == size && size >= 32) || changes * 4 >= size;
}

// From "-----BEGIN ... PRIVATE KEY-----" to its END line, or as far as the encoded lines go.
size_t private_key_end(const PlainText& text, size_t at) {
  const size_t title_end = text.skip(at + 11, [](char c) { return upper(c) || c == ' '; }, 40);
  if (text.slice(at, title_end).find("PRIVATE KEY") == std::string_view::npos) return 0;
  const auto encoded = [](char c) { return alnum(c) || c == '+' || c == '/' || c == '='; };
  const auto dash = [](char c) { return c == '-'; };
  size_t end = text.skip(title_end, dash, 5);
  for (;;) {
    const size_t line = text.skip(end, blank, 4);
    if (text.has(line, "-----end ")) {
      return text.skip(text.skip(line + 9, [](char c) { return upper(c) || c == ' '; }, 40), dash);
    }
    const size_t line_end = text.skip(line, encoded);
    const bool alone = text[line_end] == '\n' || text[line_end] == '\0';
    if (line_end == line || (!alone && line_end - line < 20)) return end;
    end = line_end;
  }
}

}  // namespace

void find_keys(const PlainText& text, Spans& spans) {
  for (size_t at = 0; (at = text.view().find("-----BEGIN ", at)) != std::string_view::npos; ++at) {
    if (const size_t end = private_key_end(text, at)) spans.push_back({at, end, PiiKind::kKey});
  }
  // Every token of kMinKey bytes holds one of these positions, so most words are stepped over.
  for (size_t at = kMinKey - 1; at < text.size(); at += kMinKey) {
    if (!in_key(text[at])) continue;
    const size_t begin = text.skip_back(at, in_key);
    at = text.skip(at, in_key);
    if (at - begin < kMinKey) continue;
    if (!has_known_prefix(text, begin, at) && !looks_random(text.slice(begin, at))) continue;
    // A signed token has several parts.
    while (text[at] == '.' && text.skip(at + 1, in_key, 16) - at > 16) {
      at = text.skip(at + 1, in_key);
    }
    at = text.skip(at, [](char c) { return c == '='; }, 2);
    spans.push_back({begin, at, PiiKind::kKey});
  }
}

}  // namespace ec::pii
