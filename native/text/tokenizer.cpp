#include "text/tokenizer.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "base/error.h"
#include "text/pretokenise.h"

namespace ec {
namespace {

void require(bool holds) {
  if (!holds) {
    throw Error(ErrorKind::kBundle,
                "The bundle's tokenizer tables contradict each other. Export the bundle again.");
  }
}

}  // namespace

struct Tokenizer::Workspace {
  struct Symbol {
    Token token;  // kNone once merged into its left neighbour
    uint32_t previous;
    uint32_t next;
  };
  Wiped<Symbol> symbols;
  Wiped<std::pair<uint32_t, uint32_t>> queue;  // a min-heap of (rank, left symbol)
};

Tokenizer::Tokenizer(std::vector<std::string_view> pieces, std::span<const uint32_t> merges,
                     bool split_digits)
    : pieces_(std::move(pieces)),
      merges_(std::bit_ceil(merges.size() / 3 * 2 + 1)),
      split_digits_(split_digits) {
  require(std::ranges::is_sorted(pieces_) && merges.size() % 3 == 0);
  byte_tokens_.fill(kNone);
  for (Token token = 0; token < pieces_.size(); ++token) {
    if (pieces_[token].size() == 1) byte_tokens_[static_cast<uint8_t>(pieces_[token][0])] = token;
  }
  for (size_t at = 0; at < merges.size(); at += 3) {
    const Merge merge{merges[at], merges[at + 1], merges[at + 2], static_cast<uint32_t>(at / 3)};
    require(std::max({merge.left, merge.right, merge.merged}) < pieces_.size());
    const std::string_view left = pieces_[merge.left], merged = pieces_[merge.merged];
    require(merged.starts_with(left) && merged.substr(left.size()) == pieces_[merge.right]);
    merges_[merge_slot(merge.left, merge.right)] = merge;
  }
}

size_t Tokenizer::merge_slot(Token left, Token right) const {
  const uint64_t hash = ((uint64_t{left} << 32U | right) * 0x9E3779B97F4A7C15) >> 32U;
  for (size_t probe = hash;; ++probe) {
    const size_t slot = probe & (merges_.size() - 1);
    const Merge& merge = merges_[slot];
    if (merge.rank == kNone || (merge.left == left && merge.right == right)) return slot;
  }
}

Tokens Tokenizer::encode(std::string_view text) const { return encode_start(text, text.size()); }

Tokens Tokenizer::encode_start(std::string_view text, size_t end) const {
  Tokens tokens;
  tokens.reserve(end / 3 + 2);
  Workspace workspace;
  for (size_t at = 0; at < end;) {
    const size_t next = std::min(pretoken_end(text, at, split_digits_), end);
    encode_pretoken(text.substr(at, next - at), workspace, tokens);
    at = next;
  }
  return tokens;
}

Tokens Tokenizer::encode_piece(std::string_view bytes) const {
  Tokens tokens;
  Workspace workspace;
  encode_pretoken(bytes, workspace, tokens);
  return tokens;
}

void Tokenizer::encode_pretoken(std::string_view bytes, Workspace& workspace,
                                Tokens& tokens) const {
  auto& symbols = workspace.symbols;
  auto& queue = workspace.queue;
  symbols.clear();
  for (const char byte : bytes) {
    // A byte that the vocabulary lacks is dropped, as the source's tokenizer drops it.
    const Token token = byte_tokens_[static_cast<uint8_t>(byte)];
    const auto at = static_cast<uint32_t>(symbols.size());
    if (token != kNone) symbols.push_back({token, at == 0 ? kNone : at - 1, at + 1});
  }

  const auto merge_at = [&](uint32_t at) -> Merge {
    if (at == kNone || symbols[at].next >= symbols.size()) return {};
    return merges_[merge_slot(symbols[at].token, symbols[symbols[at].next].token)];
  };
  const auto offer = [&](uint32_t at) {
    const uint32_t rank = merge_at(at).rank;
    if (rank == kNone) return;
    queue.emplace_back(rank, at);
    std::ranges::push_heap(queue, std::greater());
  };
  for (uint32_t at = 0; at < symbols.size(); ++at) offer(at);
  while (!queue.empty()) {
    std::ranges::pop_heap(queue, std::greater());
    const auto [rank, at] = queue.back();
    queue.pop_back();
    const Merge merge = merge_at(at);
    if (merge.rank != rank) continue;  // one of the pair has merged since
    auto& left = symbols[at];
    symbols[left.next].token = kNone;
    left = {merge.merged, left.previous, symbols[left.next].next};
    if (left.next < symbols.size()) symbols[left.next].previous = at;
    offer(left.previous);
    offer(at);
  }
  for (size_t at = 0; at < symbols.size(); at = symbols[at].next) {
    tokens.push_back(symbols[at].token);
  }
}

}  // namespace ec
