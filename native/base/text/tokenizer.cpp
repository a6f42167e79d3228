#include "base/text/tokenizer.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "base/error.h"
#include "base/hash.h"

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
                     TokenizerKind kind, std::span<const Token> added)
    : pieces_(std::move(pieces)),
      merges_(merges),
      ranks_(std::bit_ceil(merges.size() / 3 * 2 + 1), kNone),
      kind_(kind) {
  require(std::ranges::is_sorted(pieces_) && merges.size() % 3 == 0);
  byte_tokens_.fill(kNone);
  for (Token token = 0; token < pieces_.size(); ++token) {
    if (pieces_[token].size() == 1) byte_tokens_[static_cast<uint8_t>(pieces_[token][0])] = token;
  }
  for (size_t at = 0; at < merges.size(); at += 3) {
    require(std::max({merges[at], merges[at + 1], merges[at + 2]}) < pieces_.size());
    const std::string_view left = pieces_[merges[at]], merged = pieces_[merges[at + 2]];
    require(merged.starts_with(left) && merged.substr(left.size()) == pieces_[merges[at + 1]]);
    ranks_[merge_slot(merges[at], merges[at + 1])] = static_cast<uint32_t>(at / 3);
  }
  std::vector<std::string_view> spellings;
  for (const Token token : added) {
    require(token < pieces_.size() && pieces_[token] > (spellings.empty() ? "" : spellings.back()));
    spellings.push_back(pieces_[token]);
  }
  if (!spellings.empty()) added_.emplace(spellings);
}

std::optional<Token> Tokenizer::find(std::string_view bytes) const {
  const auto found = std::ranges::lower_bound(pieces_, bytes);
  if (bytes.empty() || found == pieces_.end() || *found != bytes) return std::nullopt;
  return static_cast<Token>(found - pieces_.begin());
}

std::pair<size_t, size_t> Tokenizer::next_added(std::string_view text, size_t from) const {
  for (size_t begin = from; added_ && begin < text.size(); ++begin) {
    size_t end = begin;
    std::optional<ByteTrie::Node> node = ByteTrie::kRoot;
    for (size_t at = begin; node && at < text.size(); ++at) {
      node = added_->child(*node, text[at]);
      if (node && added_->is_entry(*node)) end = at + 1;
    }
    if (end > begin) return {begin, end};
  }
  return {text.size(), text.size()};
}

size_t Tokenizer::merge_slot(Token left, Token right) const {
  const uint64_t hash = ((uint64_t{left} << 32U | right) * 0x9E3779B97F4A7C15) >> 32U;
  for (size_t probe = hash;; ++probe) {
    const size_t slot = probe & (ranks_.size() - 1), rank = ranks_[slot];
    if (rank == kNone || (merges_[3 * rank] == left && merges_[3 * rank + 1] == right)) return slot;
  }
}

Tokens Tokenizer::encode(std::string_view text) const { return encode_start(text, text.size()); }

Tokens Tokenizer::encode_start(std::string_view text, size_t end, RecentPretokens* recent) const {
  Tokens tokens;
  tokens.reserve(end / 3 + 2);
  Workspace workspace;
  split(text, [&](size_t at, size_t next, bool is_added) {
    if (at >= end) return;
    const std::string_view bytes = text.substr(at, std::min(next, end) - at);
    const auto whole = is_added || kind_.ignores_merges ? find(bytes) : std::nullopt;
    if (whole) return tokens.push_back(*whole);
    if (recent == nullptr) return encode_pretoken(bytes, workspace, tokens);
    auto& slot = recent->slots_[hash_bytes(bytes) % recent->slots_.size()];
    if (std::string_view(slot.bytes.data(), slot.size) == bytes) {
      for (const Token token : std::span(slot.tokens).first(slot.count)) tokens.push_back(token);
      return;
    }
    const size_t first = tokens.size();
    encode_pretoken(bytes, workspace, tokens);
    const auto added = std::span(tokens).subspan(first);
    if (added.size() > slot.tokens.size() || bytes.size() > slot.bytes.size()) return;
    std::ranges::copy(added, slot.tokens.begin());
    slot.count = static_cast<uint8_t>(added.size());
    slot.size = static_cast<uint8_t>(bytes.copy(slot.bytes.data(), bytes.size()));
  });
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

  const auto rank_at = [&](uint32_t at) -> uint32_t {
    if (at == kNone || symbols[at].next >= symbols.size()) return kNone;
    return ranks_[merge_slot(symbols[at].token, symbols[symbols[at].next].token)];
  };
  const auto offer = [&](uint32_t at) {
    const uint32_t rank = rank_at(at);
    if (rank == kNone) return;
    queue.emplace_back(rank, at);
    std::ranges::push_heap(queue, std::greater());
  };
  for (uint32_t at = 0; at < symbols.size(); ++at) offer(at);
  while (!queue.empty()) {
    std::ranges::pop_heap(queue, std::greater());
    const auto [rank, at] = queue.back();
    queue.pop_back();
    if (rank_at(at) != rank) continue;  // one of the pair has merged since
    auto& left = symbols[at];
    symbols[left.next].token = kNone;
    left = {merges_[3 * size_t{rank} + 2], left.previous, symbols[left.next].next};
    if (left.next < symbols.size()) symbols[left.next].previous = at;
    offer(left.previous);
    offer(at);
  }
  for (size_t at = 0; at < symbols.size(); at = symbols[at].next) {
    tokens.push_back(symbols[at].token);
  }
}

}  // namespace ec
