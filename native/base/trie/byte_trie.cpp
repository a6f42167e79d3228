#include "base/trie/byte_trie.h"

#include <algorithm>

#include "base/trie/trie_builder.h"

namespace ec {

ByteTrie::ByteTrie(std::span<const std::string_view> entries) {
  TrieBuilder builder;
  for (const std::string_view entry : entries) builder.add(entry);
  builder.finish();
  const auto built = std::make_shared<const TrieBuilder::Output>(builder.take());
  arrays_ = {built->row_ends, built->edges, built->labels, built->tails, builder.entries()};
  storage_ = built;
}

Range ByteTrie::edges_of(const Node& node) const {
  const size_t row = node.row == kRoot.row ? arrays_.row_ends.size() - 1 : node.row;
  if (row == 0 || row >= arrays_.row_ends.size()) return {};
  const Range edges{arrays_.row_ends[row - 1], arrays_.row_ends[row]};
  const bool is_sound = edges.size() <= 256 && edges.end <= arrays_.edges.size();
  return is_sound && edges.begin <= edges.end ? edges : Range{};
}

std::string_view ByteTrie::labels_of(Range row) const {
  return {reinterpret_cast<const char*>(arrays_.labels.data()) + row.begin, row.size()};
}

ByteTrie::Node ByteTrie::follow(const Node& node, Range row, uint32_t edge) const {
  const Edge& found = arrays_.edges[edge];
  const auto tail_end =
      static_cast<uint32_t>(std::min<size_t>(found.tail_end, arrays_.tails.size()));
  const uint32_t tail_begin = edge == 0 ? 0 : std::min(arrays_.edges[edge - 1].tail_end, tail_end);
  const Range all = entries(node);
  const uint32_t first = std::clamp(found.first_entry, all.begin, all.end);
  const uint32_t end = edge + 1 < row.end ? arrays_.edges[edge + 1].first_entry : all.end;
  return {found.row < node.row ? found.row : 0,
          {tail_begin, tail_end},
          {first, std::clamp(end, first, all.end)}};
}

std::optional<ByteTrie::Node> ByteTrie::child(const Node& node, char byte) const {
  if (!node.tail.empty()) {
    if (arrays_.tails[node.tail.begin] != byte) return std::nullopt;
    return along_tail(node);
  }
  const Range row = edges_of(node);
  const size_t found = labels_of(row).find(byte);
  if (found == std::string_view::npos) return std::nullopt;
  return follow(node, row, row.begin + static_cast<uint32_t>(found));
}

std::string_view ByteTrie::next_bytes(const Node& node) const {
  if (!node.tail.empty()) return arrays_.tails.substr(node.tail.begin, 1);
  return labels_of(edges_of(node));
}

std::optional<ByteTrie::Node> ByteTrie::find(std::string_view bytes, const Node& from) const {
  std::optional<Node> node = from;
  for (size_t at = 0; node && at < bytes.size(); ++at) node = child(*node, bytes[at]);
  return node;
}

bool ByteTrie::is_entry(const Node& node) const {
  if (!node.tail.empty()) return false;
  const Range row = edges_of(node), all = entries(node);
  return !all.empty() && (row.empty() || all.begin < arrays_.edges[row.begin].first_entry);
}

Text ByteTrie::rest_of(Node node, uint32_t entry, size_t most) const {
  Text rest;
  while (rest.size() < most) {
    rest += arrays_.tails.substr(node.tail.begin,
                                 std::min<size_t>(node.tail.size(), most - rest.size()));
    node.tail = {};
    const Range row = edges_of(node);
    uint32_t after = row.begin;
    while (after < row.end && arrays_.edges[after].first_entry <= entry) ++after;
    if (after == row.begin || rest.size() == most) break;
    rest += static_cast<char>(arrays_.labels[after - 1]);
    node = follow(node, row, after - 1);
  }
  return rest;
}

bool ByteTrie::contains(std::string_view entry) const {
  const auto node = find(entry);
  return node && is_entry(*node);
}

}  // namespace ec
