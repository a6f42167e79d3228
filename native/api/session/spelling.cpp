#include "api/session/spelling.h"

#include <algorithm>
#include <utility>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/query/limits.h"

namespace ec {

std::optional<std::string_view> end_as_spelled(std::string_view spelled,
                                               std::string_view normalised) {
  // No character decomposes into more code points than twice its bytes.
  size_t visible_left = 2 * normalised.size();
  for (size_t at = spelled.size(); at > 0 && visible_left > 0;) {
    const auto [code, size] = character_before(spelled, at);
    at -= size;
    if (is_invisible(code) || (code == '\n' && at > 0 && spelled[at - 1] == '\r')) continue;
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

std::string_view rest_of_word(std::string_view before, std::string_view after) {
  const Text typed = normalise_tail(before, kFragmentBytes);
  const Text whole = typed + normalise_head(after, kAfterBytes);
  if (!splits_word(whole, typed.size())) return {};
  const std::string_view rest = std::string_view(whole).substr(
      typed.size(), word_end(whole, last_word_start(typed)) - typed.size());
  for (size_t size = 0; size < std::min(after.size(), kAfterBytes);) {
    size += character_at(after, size).size;
    if (normalise(after.substr(0, size)) == rest) return after.substr(0, size);
  }
  return {};
}

void split_at_cursor(Suggestions& candidates, std::string_view spelled, std::string_view rest) {
  for (Suggestion& one : candidates) {
    if (!one.replaced.empty() || !continues_word(one.text)) continue;
    one.replaced = end_as_spelled(spelled, one.fragment).value_or("");
    one.text.insert(0, one.fragment);
    one.words.front().insert(0, std::exchange(one.fragment, {}));
  }
  std::erase_if(candidates, [&](const auto& one) { return one.replaced.size() <= rest.size(); });
  for (Suggestion& one : candidates) {
    one.replaced.resize(one.replaced.size() - rest.size());
    one.replaced_after = rest;
  }
}

}  // namespace ec
