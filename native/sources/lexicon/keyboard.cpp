#include "sources/lexicon/keyboard.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/error.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "sources/lexicon/lexicon.h"

namespace ec {
namespace {

constexpr std::string_view kQwerty = "qwertyuiop/asdfghjkl/zxcvbnm";
constexpr size_t kLongest = 400;

struct Key {
  char letter;
  int row;
  int place;  // in half keys
};

std::vector<Key> latin_keys(std::string_view text) {
  std::vector<Key> keys;
  int row = 0, place = 0;
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    const std::string_view key = text.substr(at, character_at(text, at).size);
    if (key == "\n" || key == "/") {
      place = ++row;
    } else if (key == " ") {
      ++place;
    } else {
      const Text letter = key_of(key);
      if (letter.size() == 1 && Keyboard::is_key(letter[0]))
        keys.push_back({letter[0], row, place});
      place += 2;
    }
  }
  return keys;
}

size_t count_letter_keys(std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    count += is_letter(character_at(text, at).code) ? 1 : 0;
  }
  return count;
}

}  // namespace

Keyboard::Keyboard(std::string_view rows) {
  if (rows.size() > kLongest)
    refuse("keyboard", "is over 400 bytes. Give only the rows of letters.");
  const Text text = normalise(rows);
  if (!rows.empty() && count_letter_keys(text) < 2) {
    refuse("keyboard",
           "has no rows of letters. Give one such as \"azertyuiop/qsdfghjklm/wxcvbn\".");
  }
  std::vector<Key> keys = latin_keys(text);
  // A lexicon has Latin letters only, and a writer of another script types those on a second
  // layout.
  if (keys.size() < 2) keys = latin_keys(kQwerty);
  for (const Key& one : keys) {
    for (const Key& other : keys) {
      // Keyboards differ in how far their rows are shifted, so a whole key aside still counts.
      if (one.letter != other.letter && std::abs(one.row - other.row) <= 1 &&
          std::abs(one.place - other.place) <= 2) {
        neighbours_[one.letter - 'a'] |= 1U << static_cast<unsigned>(other.letter - 'a');
      }
    }
  }
}

}  // namespace ec
