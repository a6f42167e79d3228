// Where the keys are, and so which key a press may have been meant for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/wiped.h"

namespace ec {

struct Point {
  double x, y;
};

// In the host's units.
struct KeyPlace {
  std::string key;
  Point centre;
  double width, height;
};

// The keys that a lexicon's words are typed with: the letters, then the space bar.
constexpr size_t kWordKeys = 27, kSpaceKey = 26;

// kWordKeys for any other.
constexpr size_t word_key(char32_t code) {
  return code >= 'a' && code <= 'z' ? code - 'a' : code == ' ' ? kSpaceKey : kWordKeys;
}

// One key as it was pressed. It holds no place, so it stays true when the layout changes.
struct Stroke {
  char32_t key = 0;
  bool has_touch = false;
  uint32_t neighbours = 0;  // a bit for each word key that touches it
  // For each word key, by how many nats a thumb that aims there is less likely to land so.
  std::array<float, kWordKeys> misses{};

  bool is_beside(char32_t other) const { return (neighbours >> word_key(other) & 1U) != 0; }
  bool operator==(const Stroke&) const = default;
};
using Strokes = Wiped<Stroke>;

// A lexicon has Latin letters only, and a writer of another script types those on a second layout.
// So a layout with no such letters stands for QWERTY, and its touches say nothing.
class Keyboard {
 public:
  // Rows of keys from the top, parted by line breaks or '/'. Each row starts half a key right of
  // the one above it, and a space moves the rest of it on by half a key. QWERTY if it is empty.
  explicit Keyboard(std::string_view rows = {});
  // Only this one gives a touch a meaning.
  explicit Keyboard(std::span<const KeyPlace> keys);

  static const Keyboard& qwerty();

  // Refuses a touch that is no number.
  Stroke stroke(char32_t key, std::optional<Point> touch = {}) const;

 private:
  struct Key {
    char32_t code;  // with no capital
    Point centre;
    double width, height;
  };

  void lay_rows(std::string_view rows);
  void add_missing_keys();
  size_t count_word_letters() const;
  const Key* find(char32_t code) const;

  std::vector<Key> keys_;
  bool reads_touches_ = false;
};

}  // namespace ec
