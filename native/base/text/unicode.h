#pragma once

#include <cstdint>
#include <string_view>

namespace ec {

enum class Category : uint8_t { kOther, kSpace, kUpper, kLetter, kMark, kDigit, kNumeral };

Category category_of(char32_t code);

inline bool is_space(char32_t code) { return category_of(code) == Category::kSpace; }
inline bool is_upper(char32_t code) { return category_of(code) == Category::kUpper; }
inline bool is_mark(char32_t code) { return category_of(code) == Category::kMark; }
// A decimal digit of any script.
inline bool is_digit(char32_t code) { return category_of(code) == Category::kDigit; }
// Digits, and numerals such as fractions and superscripts.
inline bool is_number(char32_t code) { return category_of(code) >= Category::kDigit; }
inline bool is_letter(char32_t code) {
  const Category category = category_of(code);
  return category == Category::kUpper || category == Category::kLetter;
}
// A letter, a mark or a number.
inline bool is_word_character(char32_t code) { return category_of(code) >= Category::kUpper; }
inline bool is_apostrophe(char32_t code) { return code == '\'' || code == 0x2019; }
inline bool is_chinese_or_japanese(char32_t code) {
  return (code >= 0x2E80 && code <= 0x9FFF) || (code >= 0x20000 && code <= 0x3FFFF);
}
// Of a script in which no space separates words: those two, Thai, Lao, Burmese and Khmer.
inline bool is_unspaced(char32_t code) {
  return is_chinese_or_japanese(code) || (code >= 0x0E00 && code <= 0x0EFF) ||
         (code >= 0x1000 && code <= 0x109F) || (code >= 0x1780 && code <= 0x17FF);
}
// A word character of any other script.
inline bool is_spaced(char32_t code) { return is_word_character(code) && !is_unspaced(code); }
inline bool is_one_of(char32_t code, std::u32string_view codes) {
  return codes.find(code) != std::u32string_view::npos;
}
// Byte order marks, zero-width spaces and soft hyphens.
inline bool is_invisible(char32_t code) {
  return code == 0xFEFF || code == 0x200B || code == 0x2060 || code == 0xAD;
}

char32_t to_lower(char32_t code);

uint32_t combining_class(char32_t code);

struct CodePair {
  char32_t first = 0;
  char32_t second = 0;
};
// One step of canonical decomposition; `first` is 0 where there is none. Hangul stays composed.
CodePair decompose(char32_t code);
// The canonical composite, or 0.
char32_t compose(char32_t first, char32_t second);

}  // namespace ec
