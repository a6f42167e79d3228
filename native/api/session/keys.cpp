#include "api/session/keys.h"

#include "base/error.h"
#include "base/text/graphemes.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kLongestKey = 64;

// Indic layouts have keys for consonants that a virama joins.
bool is_one_character(std::string_view key) {
  constexpr uint32_t kVirama = 9;
  do {
    key.remove_suffix(last_grapheme(key).size());
  } while (combining_class(character_before(key, key.size()).code) == kVirama);
  return key.empty();
}

Stroke stroke_of(std::string_view key, std::optional<Point> touch, const Keyboard& keyboard) {
  if (key.empty() || key.size() > kLongestKey || !is_one_character(key))
    refuse("key", R"(must be one character, or "\b". Report longer text with edit.)");
  if (!is_valid_utf8(key)) refuse("key", "is only a part of a character. Pass the whole of it.");
  const char32_t code = character_at(key, 0).code;
  if ((code < ' ' || code == 0x7F) && !is_one_of(code, U"\b\t\n\r"))
    refuse("key", R"(is a control character. Only "\b", a tab and a line break are keys.)");
  return keyboard.stroke(character_at(normalise(key), 0).code, touch);
}

}  // namespace

Press::Press(std::string_view key, std::optional<Point> touch, const Keyboard& keyboard)
    : key(key), stroke(stroke_of(key, touch, keyboard)) {}

bool is_closing_mark(char32_t code) {
  return is_closing_punctuation(code) || is_one_of(code, U":…)]}”»›");
}

bool is_word_ending_key(char32_t code) {
  return is_space(code) || is_closing_mark(code) || is_one_of(code, U"\"–—―");
}

bool continues_after_mark(char32_t mark, char32_t next) {
  return is_one_of(mark, U".:") && (is_word_character(next) || is_one_of(next, U"/\\_@:"));
}

}  // namespace ec
