#include "sources/lexicon/keyboard.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "base/error.h"
#include "base/text/normalise.h"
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

}  // namespace

Keyboard::Keyboard(std::string_view rows) {
  if (rows.size() > kLongest)
    refuse("keyboard", "is over 400 bytes. Give only the rows of letters.");
  const Text text = normalise(rows.empty() ? kQwerty : rows);
  std::vector<Key> keys;
  int row = 0, place = 0;
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    const std::string_view key = std::string_view(text).substr(at, character_at(text, at).size);
    if (key == "\n" || key == "/") {
      place = ++row;
    } else if (key == " ") {
      ++place;
    } else {
      const Text letter = key_of(key);
      if (letter.size() == 1 && is_key(letter[0])) keys.push_back({letter[0], row, place});
      place += 2;
    }
  }
  if (keys.size() < 2) {
    refuse("keyboard",
           "has no rows of Latin letters. Give one such as \"azertyuiop/qsdfghjklm/wxcvbn\".");
  }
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
