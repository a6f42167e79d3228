#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/trie/byte_trie.h"
#include "language/pii/text.h"

namespace ec::pii {

// Words and phrases from the [sections] of a built-in word list. Case and accents do not count, and
// a space in an entry also matches a line end, '-' or '_'.
class Lexicon {
 public:
  struct Match {
    size_t end = 0;
    size_t section = 0;  // in the order given to the constructor
    explicit operator bool() const { return end != 0; }
  };

  Lexicon(std::string_view list, std::initializer_list<std::string_view> sections);

  // The longest entry at `at` that does not stop between two letters.
  Match word_at(const PlainText& text, size_t at) const { return longest(text, at, true); }
  // The longest entry at `at`, whatever follows it.
  Match prefix_at(const PlainText& text, size_t at) const { return longest(text, at, false); }

 private:
  using Entries = std::vector<std::pair<std::string, uint8_t>>;

  struct Tables {
    explicit Tables(const Entries& entries);
    ByteTrie trie;
    std::vector<uint8_t> sections;  // by entry
  };

  static Entries read(std::string_view list, std::initializer_list<std::string_view> sections);
  Match longest(const PlainText& text, size_t at, bool whole) const;

  // A lexicon is a static, and a worker may read it while the host exits. So they are never freed.
  const Tables& tables_;
};

// Whether the word at `at` is a function word, a greeting, a day or a unit: no name and no secret.
bool is_common_word(const PlainText& text, size_t at);

}  // namespace ec::pii
