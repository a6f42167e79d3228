#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text/tokenizer_kind.h"
#include "base/trie/byte_trie.h"
#include "base/wiped.h"

namespace ec {

using Token = uint32_t;
using Tokens = Wiped<Token>;

// The tokens of the pre-tokens that one tokenizer has lately cut. Each key reads the same words
// again, and cutting one takes dozens of reads that miss the processor's caches.
class RecentPretokens {
 public:
  // It allocates nothing.
  void wipe() { ec::wipe(slots_.data(), slots_.size() * sizeof(Slot)); }

 private:
  friend class Tokenizer;
  struct Slot {
    std::array<Token, 3> tokens;
    uint8_t count;
    uint8_t size;  // 0 in an empty slot
    std::array<char, 18> bytes;
  };
  Wiped<Slot> slots_ = Wiped<Slot>(4096);
};

// Byte-level BPE. Control tokens have no bytes, so typed text can never become one.
class Tokenizer {
 public:
  // `pieces` are each token's bytes, ascending. `merges` are triples (left, right, merged),
  // strongest first. Both must outlive the tokenizer. `added` tokens ascend. Inconsistent tables
  // are a bundle error.
  Tokenizer(std::vector<std::string_view> pieces, std::span<const uint32_t> merges,
            TokenizerKind kind, std::span<const Token> added = {});

  Tokens encode(std::string_view text) const;

  // The tokens of text[0, end), cut as they are in the whole text. `end` is a pre-token border.
  Tokens encode_start(std::string_view text, size_t end, RecentPretokens* recent = nullptr) const;

  // `bytes` as the start of one pre-token. They may end inside a character.
  Tokens encode_piece(std::string_view bytes) const;

  // Calls visit(begin, end, is_added) for each pre-token. An added token is one alone, and the text
  // before it is cut as if it ended there.
  template <class Visit>
  void split(std::string_view text, const Visit& visit) const {
    for (size_t at = 0; at < text.size();) {
      const auto [begin, end] = next_added(text, at);
      while (at < begin) {
        const size_t next = pretoken_end(text.substr(0, begin), at, kind_.splitting);
        visit(std::exchange(at, next), next, false);
      }
      if (begin < end) visit(std::exchange(at, end), end, true);
    }
  }

  // The token that has just these bytes.
  std::optional<Token> find(std::string_view bytes) const;

  std::span<const std::string_view> pieces() const { return pieces_; }
  bool joins_marks() const { return ec::joins_marks(kind_.splitting); }

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  struct Workspace;

  // The longest of those that start first; empty and at the text's end if there is none.
  std::pair<size_t, size_t> next_added(std::string_view text, size_t from) const;
  size_t merge_slot(Token left, Token right) const;
  void encode_pretoken(std::string_view bytes, Workspace& workspace, Tokens& tokens) const;

  std::vector<std::string_view> pieces_;
  std::array<Token, 256> byte_tokens_{};
  std::span<const uint32_t> merges_;
  std::vector<uint32_t> ranks_;  // of the merges: open addressing, at most half full
  TokenizerKind kind_;
  std::optional<ByteTrie> added_;
};

}  // namespace ec
