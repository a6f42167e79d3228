// What kind of key a person has pressed.
#pragma once

#include <optional>
#include <string_view>

#include "sources/lexicon/keyboard.h"

namespace ec {

constexpr std::string_view kBackspace = "\b";

struct Press {
  // Refuses a key that is not one character as a person sees it, and a touch that is no number.
  Press(std::string_view key, std::optional<Point> touch, const Keyboard& keyboard);

  std::string_view key;
  Stroke stroke;  // of its first code point, once it is normalised
};

// A mark that stands right after a word, with no space before it.
bool is_closing_mark(char32_t code);
bool is_word_ending_key(char32_t code);
// Whether `next` shows that `mark` is inside an address or a file name, and has ended no word.
bool continues_after_mark(char32_t mark, char32_t next);

}  // namespace ec
