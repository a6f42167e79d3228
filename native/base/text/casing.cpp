#include "base/text/casing.h"

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

// The tables go only one way, but in these scripts a capital is at one of a few distances.
char32_t to_upper(char32_t code) {
  for (const char32_t distance : {U'\x20', U'\x01', U'\x50'}) {
    if (code > distance && is_upper(code - distance) && to_lower(code - distance) == code) {
      return code - distance;
    }
  }
  return code;
}

char32_t folded(char32_t code) { return is_apostrophe(code) ? '\'' : to_lower(code); }

// The size of the word's start that the letters spell; npos if they spell none.
size_t matched_size(std::string_view word, std::string_view letters) {
  size_t size = 0;
  for (size_t at = 0; at < letters.size(); at += character_at(letters, at).size) {
    const Character own = character_at(word, size);
    if (own.size == 0 || folded(own.code) != folded(character_at(letters, at).code))
      return word.npos;
    size += own.size;
  }
  return size;
}

}  // namespace

Text capitalised(std::string_view word) {
  const auto [first, size] = character_at(word, 0);
  Text text;
  if (size > 0) append_utf8(text, to_upper(first));
  return text.append(word.substr(size));
}

Text in_capitals(std::string_view word) {
  Text text;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    append_utf8(text, to_upper(character_at(word, at).code));
  }
  return text;
}

bool starts_with_capital(std::string_view word) { return is_upper(character_at(word, 0).code); }

bool is_in_capitals(std::string_view word) {
  size_t capitals = 0;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    if (is_letter(code) && !is_upper(code)) return false;
    capitals += is_upper(code) ? 1 : 0;
  }
  return capitals > 1;
}

bool starts_in_any_case(std::string_view word, std::string_view letters) {
  return matched_size(word, letters) != word.npos;
}

Text rest_as_typed(std::string_view word, std::string_view letters) {
  const std::string_view start = word.substr(0, matched_size(word, letters)),
                         rest = word.substr(start.size());
  if (start == letters || (is_in_capitals(start) && is_in_capitals(letters))) return Text(rest);
  if (is_in_capitals(letters)) return in_capitals(rest);
  const bool drops_capitals = starts_with_capital(word) && !starts_with_capital(letters);
  return drops_capitals || is_in_capitals(word) ? in_lower_case(rest) : Text(rest);
}

Text in_lower_case(std::string_view word) {
  Text text;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    append_utf8(text, to_lower(character_at(word, at).code));
  }
  return text;
}

Text with_apostrophes_of(std::string_view typed, Text text) {
  const size_t curly = typed.rfind("’") + 1, straight = typed.rfind('\'') + 1;
  if (curly == straight) return text;
  const std::string_view from = curly > straight ? "'" : "’", to = curly > straight ? "’" : "'";
  for (size_t at = 0; (at = text.find(from, at)) != Text::npos;) text.replace(at, from.size(), to);
  return text;
}

bool has_apostrophe(std::string_view word) {
  return word.find('\'') != word.npos || word.find("’") != word.npos;
}

}  // namespace ec
