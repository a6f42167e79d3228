#include "trie/byte_trie.h"

#include <algorithm>

namespace ec {

ByteTrie::ByteTrie(std::span<const std::string_view> entries)
    : label_{0}, entries_{{0, static_cast<uint32_t>(entries.size())}} {
  size_t depth = 0, level_end = 1;
  for (size_t node = 0; node < entries_.size(); ++node) {
    if (node == level_end) {
      ++depth;
      level_end = entries_.size();
    }
    first_child_.push_back(static_cast<Node>(entries_.size()));
    auto [at, end] = entries_[node];
    while (at < end && entries[at].size() == depth) ++at;
    while (at < end) {
      const uint32_t begin = at;
      const char byte = entries[at][depth];
      while (at < end && entries[at][depth] == byte) ++at;
      label_.push_back(static_cast<uint8_t>(byte));
      entries_.push_back({begin, at});
    }
  }
  first_child_.push_back(static_cast<Node>(entries_.size()));
}

std::optional<ByteTrie::Node> ByteTrie::child(Node node, char byte) const {
  const auto end = label_.begin() + first_child_[node + 1];
  const auto label = static_cast<uint8_t>(byte);
  const auto found = std::lower_bound(label_.begin() + first_child_[node], end, label);
  if (found == end || *found != label) return std::nullopt;
  return static_cast<Node>(found - label_.begin());
}

std::optional<ByteTrie::Node> ByteTrie::find(std::string_view prefix) const {
  std::optional<Node> node = kRoot;
  for (size_t at = 0; node && at < prefix.size(); ++at) node = child(*node, prefix[at]);
  return node;
}

bool ByteTrie::is_entry(Node node) const {
  const Node first = first_child_[node];
  const bool is_leaf = first == first_child_[node + 1];
  return entries_[node].begin < (is_leaf ? entries_[node].end : entries_[first].begin);
}

Range ByteTrie::starting_with(std::string_view prefix) const {
  const auto node = find(prefix);
  return node ? entries(*node) : Range{};
}

bool ByteTrie::contains(std::string_view entry) const {
  const auto node = find(entry);
  return node && is_entry(*node);
}

bool ByteTrie::contains_prefix_of(std::string_view text) const {
  std::optional<Node> node = kRoot;
  for (const char byte : text) {
    node = child(*node, byte);
    if (!node) return false;
    if (is_entry(*node)) return true;
  }
  return false;
}

}  // namespace ec
