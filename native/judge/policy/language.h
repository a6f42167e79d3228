// What a bundle brings for its language. docs/languages.md describes the tables.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/dictionary.h"
#include "engine/bundle/bundle.h"

namespace ec {

struct Language {
  // They add to the built-in lists.
  struct Lists {
    std::vector<std::string> blocked;
    std::vector<std::string> harm;
    std::vector<std::string> pronouns;
    std::vector<std::string> innocent;  // of these lists only
  };

  // A bundle with none of the tables gets this too.
  Language() = default;
  explicit Language(const Bundle& bundle);

  // What `min_chars` is compared with: the characters, each weighed by the keys that it takes.
  size_t length_of(std::string_view text) const;

  // Elsewhere they may be other words, as German "her" is. A script without spaces has none such.
  bool withholds_english_pronouns = true;
  Lists lists;
  Dictionary dictionary;
  size_t keys_per_character = 1;  // of a script without spaces
};

}  // namespace ec
