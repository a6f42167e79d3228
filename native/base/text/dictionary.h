// Finds words where a script has no spaces, by joining the characters that words.h counts as words.
//
// Of all ways to cut a run of them, it takes the one whose words are commonest together. An empty
// dictionary joins nothing, so each member then gives what its namesake in words.h does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text/words.h"
#include "base/trie/byte_trie.h"

namespace ec {

// Whether more characters may come, so that the last word need not be whole yet.
enum class Ending : uint8_t { kClosed, kOpen };

class Dictionary {
 public:
  Dictionary() = default;
  // Each line is a word, a tab and its count, in ascending byte order. None if one is not.
  static std::optional<Dictionary> read(std::string_view lines);

  bool empty() const { return !trie_; }

  // The words that end after `from`. The first may start before it.
  Wiped<Word> find_words(std::string_view text, size_t from, Ending ending = Ending::kClosed) const;
  // Whether it joins the characters on both sides of `at`.
  bool joins(std::string_view text, size_t at, Ending ending = Ending::kClosed) const;

  // Of `text` where it follows `typed`, whose last word it may finish.
  Wiped<std::string_view> pieces_of(std::string_view typed, std::string_view text,
                                    Ending ending = Ending::kClosed) const;
  size_t count_words(std::string_view typed, std::string_view text) const;

 private:
  std::optional<float> cost_of(const ByteTrie::Node& node, bool may_go_on) const;

  std::optional<ByteTrie> trie_;
  std::vector<float> costs_;  // of each entry: the negative logarithm of its share
  float unlisted_cost_ = 0;   // of a character that is no entry
};

}  // namespace ec
