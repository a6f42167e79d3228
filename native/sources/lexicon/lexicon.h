// The words of the bundle's language, with how common each is. It is mapped, and never changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/trie/byte_trie.h"
#include "base/wiped.h"
#include "engine/bundle/bundle.h"

namespace ec {

enum class Variety : uint8_t { kAny, kAmerican, kBritish };

// Of the words with a capital, only such as "I" and "Monday" have this count.
constexpr double kCommonerThanNames = 600;

// No word of a lexicon has a lower count.
constexpr double kLeastWordCount = 0.02;

// What a word is looked up by: its letters, with no capital, accent or apostrophe.
Text key_of(std::string_view word);

class Lexicon {
 public:
  struct Entry {
    Text form;     // as it is written, with a straight apostrophe
    double count;  // in about two million words
    Variety variety;
  };
  // In the trie, this parts a key from a form that differs from it.
  static constexpr char kFormMark = '\x01';

  // Empty where the bundle has none.
  explicit Lexicon(const Bundle& bundle);
  // The table for a bundle, from the lines of lexicon.tsv.
  static std::string write(std::string_view lines, const Tokenizer& tokenizer);

  bool is_empty() const { return words_.empty(); }
  const ByteTrie& trie() const { return trie_; }
  Entry entry(uint32_t index) const;
  double count_of(uint32_t index) const;
  // Those whose key ends at the node, as "us" and "US".
  Range forms_at(const ByteTrie::Node& node) const;
  Wiped<Entry> forms_of(std::string_view word) const;
  // Up to `most` of them, commonest first.
  Wiped<uint32_t> commonest(Range range, size_t most) const;

  // The commonest entry that the word is, whatever its capitals and accents; a possessive counts as
  // its stem. "dont" is none, and nor is a rare name without its capital.
  std::optional<Entry> find(std::string_view word) const;
  // The share that `written` has among the words that start with its first token. It is a form of
  // a word with this count, with the space before it if it has one.
  double share_of_token(std::string_view written, std::string_view form, double count,
                        Token first) const;
  // That a word which starts with the token ends with it too. `piece` is the token's text.
  double chance_of_end(std::string_view piece, Token token) const;
  double total_count() const { return total_count_; }

 private:
  struct Word {
    uint8_t steps;  // the logarithm of its count
    Variety variety;
  };

  ByteTrie trie_{ByteTrie::Arrays{}};
  std::span<const Word> words_;
  std::span<const float> token_counts_;
  double total_count_ = 0;
};

}  // namespace ec
