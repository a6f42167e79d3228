#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace ec {

struct StringHash : std::hash<std::string_view> {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
};

// For our own tables. A look-up takes a string_view, so the user's text is not copied.
template <class Value>
using StringMap = std::unordered_map<std::string, Value, StringHash, std::equal_to<>>;

}  // namespace ec
