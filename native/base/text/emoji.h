#pragma once

#include <cstddef>
#include <string_view>

namespace ec {

// The end of the emoji that starts at `at`; `at` if none does. A flag, an emoji with a skin tone
// and several that are joined are each one.
size_t emoji_end(std::string_view text, size_t at);

inline bool is_emoji(std::string_view text) {
  return !text.empty() && emoji_end(text, 0) == text.size();
}

}  // namespace ec
