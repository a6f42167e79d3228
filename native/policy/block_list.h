#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "trie/byte_trie.h"

namespace ec {

// Words and phrases that are never suggested: gendered pronouns, profanity, and the host's own.
// An entry matches whole words in any case; a '*' at its start or end stands for any letters.
class BlockList {
 public:
  explicit BlockList(std::span<const std::string> more);

  // Whether an entry matches words that reach into text[from, to). The text's case is folded.
  bool matches(std::string_view text, size_t from, size_t to) const;

 private:
  size_t match_end(ByteTrie::Node node, std::string_view text, size_t at) const;

  ByteTrie entries_;
};

}  // namespace ec
