#include "base/text/folding.h"

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

// The marks of Indian scripts and of kana make another letter, and stay.
bool is_accent(char32_t code) { return code >= 0x300 && code <= 0x36F; }

// Unicode does not decompose these.
std::string_view respelled(char32_t code) {
  constexpr std::u32string_view kLetters = U"ßæœþøðđıłς’";
  constexpr std::string_view kSpellings[] = {"ss", "ae", "oe", "th", "o", "d",
                                             "d",  "i",  "l",  "σ",  "'"};
  const size_t index = kLetters.find(code);
  return index == kLetters.npos ? std::string_view() : kSpellings[index];
}

}  // namespace

void append_unaccented(Text& folded, std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    auto [code, size] = character_at(text, at);
    at += size;
    if (code < 0x80) {
      folded += static_cast<char>(code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code);
      continue;
    }
    while (is_accent(decompose(code).second)) code = decompose(code).first;
    code = to_lower(code);
    if (const std::string_view spelling = respelled(code); !spelling.empty()) {
      folded += spelling;
    } else if (!is_accent(code)) {
      append_utf8(folded, code);
    }
  }
}

}  // namespace ec
