#include "api/session/spelling.h"

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {

std::optional<std::string_view> end_as_spelled(std::string_view spelled,
                                               std::string_view normalised) {
  // No character decomposes into more code points than twice its bytes.
  size_t visible_left = 2 * normalised.size();
  for (size_t at = spelled.size(); at > 0 && visible_left > 0;) {
    const auto [code, size] = character_before(spelled, at);
    at -= size;
    if (is_invisible(code)) continue;
    if (normalise(spelled.substr(at)) == normalised) return spelled.substr(at);
    --visible_left;
  }
  return std::nullopt;
}

void respell(Suggestions& suggestions, std::string_view spelled) {
  for (auto one = suggestions.begin(); one != suggestions.end();) {
    if (one->replaced.empty()) {
      ++one;
    } else if (const auto own = end_as_spelled(spelled, one->replaced)) {
      (one++)->replaced = *own;
    } else {
      one = suggestions.erase(one);
    }
  }
}

}  // namespace ec
