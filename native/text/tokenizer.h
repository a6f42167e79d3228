#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "base/wiped.h"

namespace ec {

using Token = uint32_t;
using Tokens = Wiped<Token>;

// Byte-level BPE. Control tokens have no bytes, so typed text can never become one.
class Tokenizer {
 public:
  // `pieces` are each token's bytes, ascending, and must outlive the tokenizer. `merges` are
  // triples (left, right, merged), strongest first. Inconsistent tables are a bundle error.
  Tokenizer(std::vector<std::string_view> pieces, std::span<const uint32_t> merges,
            bool split_digits);

  Tokens encode(std::string_view text) const;

  // The tokens of text[0, end), cut as they are in the whole text. `end` is a pre-token border.
  Tokens encode_start(std::string_view text, size_t end) const;

  // `bytes` as the start of one pre-token. They may end inside a character.
  Tokens encode_piece(std::string_view bytes) const;

  std::span<const std::string_view> pieces() const { return pieces_; }
  bool split_digits() const { return split_digits_; }

 private:
  static constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  struct Merge {
    Token left = kNone;
    Token right = kNone;
    Token merged = kNone;
    uint32_t rank = kNone;
  };
  struct Workspace;

  size_t merge_slot(Token left, Token right) const;
  void encode_pretoken(std::string_view bytes, Workspace& workspace, Tokens& tokens) const;

  std::vector<std::string_view> pieces_;
  std::array<Token, 256> byte_tokens_{};
  std::vector<Merge> merges_;  // open addressing, at most half full
  bool split_digits_;
};

}  // namespace ec
