#include "base/text/emoji.h"

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

constexpr char32_t kAsPicture = 0xFE0F, kJoiner = 0x200D;

bool is_flag_letter(char32_t code) { return code >= 0x1F1E6 && code <= 0x1F1FF; }

// A skin tone, or a letter of a region's flag.
bool is_modifier(char32_t code) {
  return code == kAsPicture || (code >= 0x1F3FB && code <= 0x1F3FF) ||
         (code >= 0xE0020 && code <= 0xE007F);
}

// Other symbols, such as an arrow, are pictures only with the selector after them.
bool starts_picture(std::string_view text, size_t at) {
  const auto [code, size] = character_at(text, at);
  if (code < 0x80 || is_word_character(code)) return false;
  return (code >= 0x1F000 && code <= 0x1FAFF) || (code >= 0x2600 && code <= 0x27BF) ||
         (code >= 0x23E9 && code <= 0x23F3) || code == 0x231A || code == 0x231B || code == 0x2B50 ||
         code == 0x2B55 || code == 0x2B1B || code == 0x2B1C ||
         character_at(text, at + size).code == kAsPicture;
}

}  // namespace

size_t emoji_end(std::string_view text, size_t at) {
  if (!starts_picture(text, at)) return at;
  const auto next = [&] { return character_at(text, at); };
  if (is_flag_letter(next().code)) {
    at += next().size;
    return is_flag_letter(next().code) ? at + next().size : at;
  }
  for (;; at += next().size) {
    at += next().size;
    while (is_modifier(next().code)) at += next().size;
    if (next().code != kJoiner || !starts_picture(text, at + next().size)) return at;
  }
}

}  // namespace ec
