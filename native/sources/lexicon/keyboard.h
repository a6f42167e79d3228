#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace ec {

// Which letter keys touch.
class Keyboard {
 public:
  // Rows of keys from the top, parted by line breaks or '/'. Each row starts half a key right of
  // the one above it, and a space moves the rest of it on by half a key. QWERTY if it is empty, or
  // of another script.
  explicit Keyboard(std::string_view rows = {});

  bool are_neighbours(char one, char other) const {
    return is_key(one) && is_key(other) &&
           (neighbours_[one - 'a'] >> static_cast<unsigned>(other - 'a') & 1U) != 0;
  }

  static bool is_key(char byte) { return byte >= 'a' && byte <= 'z'; }

 private:
  std::array<uint32_t, 26> neighbours_{};
};

}  // namespace ec
