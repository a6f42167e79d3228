#include "base/text/graphemes.h"

#include <algorithm>

#include "base/text/emoji.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

bool extends_grapheme(char32_t code) {
  const bool is_inner_jamo = code >= 0x1160 && code <= 0x11FF;
  return is_mark(code) || is_invisible(code) || is_inner_jamo || code == 0x200C || code == 0x200D;
}

size_t grapheme_end(std::string_view text, size_t at) {
  if (text.substr(at).starts_with("\r\n")) return at + 2;
  const Character first = character_at(text, at);
  if (first.code < ' ') return at + first.size;
  at = std::max(emoji_end(text, at), at + first.size);
  while (extends_grapheme(character_at(text, at).code)) at += character_at(text, at).size;
  return at;
}

}  // namespace

// It reads forwards, since only that tells how the letters of flags pair up.
std::string_view last_grapheme(std::string_view text) {
  size_t start = 0;
  for (size_t at = 0; at < text.size(); at = grapheme_end(text, at)) start = at;
  return text.substr(start);
}

}  // namespace ec
