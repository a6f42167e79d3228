#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/wiped.h"

namespace ec {

struct Suggestion {
  Text text;
  Text fragment;
  Wiped<Text> words;
  double confidence = 0;
  Wiped<uint64_t> keys;  // first_word_key() from each of `words` on
};
using Suggestions = Wiped<Suggestion>;

Suggestion make_suggestion(std::string_view typed, std::string_view text, double confidence);

// What is left once `typed` is typed; none if that differs from it or uses it up.
std::optional<Suggestion> remainder_of(const Suggestion& whole, std::string_view typed);

// Names the first word that `text` adds to, and its place. It stays the same while more letters
// of that word are typed.
uint64_t first_word_key(std::string_view typed, std::string_view text);

size_t count_characters(std::string_view text);
// As white space separates them.
size_t count_words(std::string_view text);

}  // namespace ec
