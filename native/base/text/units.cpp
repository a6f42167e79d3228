#include "base/text/units.h"

#include <algorithm>

#include "base/text/emoji.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {

size_t unit_end(std::string_view text, size_t at) {
  const size_t word = text[at] == ' ' ? at + 1 : at;
  const size_t end = std::max(word_end(text, word), emoji_end(text, word));
  return end > word ? end : at + character_at(text, at).size;
}

Wiped<std::string_view> units_of(std::string_view text) {
  Wiped<std::string_view> units;
  for (size_t at = 0; at < text.size(); at += units.back().size()) {
    units.push_back(text.substr(at, unit_end(text, at) - at));
  }
  return units;
}

size_t open_unit_start(std::string_view text) {
  const size_t word = last_word_start(text);
  return word > 0 && text[word - 1] == ' ' ? word - 1 : word;
}

}  // namespace ec
