#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "base/text/words.h"
#include "base/trie/byte_trie.h"

namespace ec {

// Finds a list's words and phrases in text whose case is folded. An entry matches whole words; a
// '*' at its start or end stands for any letters.
class WordSet {
 public:
  explicit WordSet(std::span<const std::string> entries);

  bool empty() const { return entries_.entries(ByteTrie::kRoot).empty(); }

  // Whether an entry matches words that reach into text[from, to).
  bool matches(std::string_view text, size_t from, size_t to) const {
    return !find(text, from, to).empty();
  }
  // Those matches: the longest from each word on.
  Wiped<Word> find(std::string_view text, size_t from, size_t to) const;

  // The words that entries cover. A phrase that the text ends in counts from its second word on,
  // since it is suggested a word at a time.
  Wiped<Word> covered(std::string_view text) const;

 private:
  size_t match_end(std::string_view text, Word word, bool may_be_unfinished) const;
  size_t walk(ByteTrie::Node node, std::string_view text, size_t at, bool may_be_unfinished) const;

  ByteTrie entries_;
};

}  // namespace ec
