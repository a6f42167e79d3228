#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"

namespace ec {

constexpr char32_t kReplacement = 0xFFFD;

struct Character {
  char32_t code = 0;
  size_t size = 0;  // in bytes; 0 past either end of the text
};

inline bool is_continuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0U) == 0x80U; }

Character decode_multibyte(std::string_view text, size_t at);

// Any bytes may be passed. An encoded surrogate is one U+FFFD; so is each other invalid byte.
inline Character character_at(std::string_view text, size_t at) {
  if (at >= text.size()) return {};
  const auto byte = static_cast<uint8_t>(text[at]);
  return byte < 0x80 ? Character{byte, 1} : decode_multibyte(text, at);
}

Character character_before(std::string_view text, size_t at);

bool is_valid_utf8(std::string_view text);

void append_utf8(Text& text, char32_t code);

// The number of bytes at the end that start a character without finishing it.
size_t unfinished_size(std::string_view text);

// At most `size` bytes from the start or the end, cut between characters.
std::string_view head_of(std::string_view text, size_t size);
std::string_view tail_of(std::string_view text, size_t size);

}  // namespace ec
