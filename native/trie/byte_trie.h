#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ec {

// Positions in a sorted list of entries.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool operator==(const Range&) const = default;
};

// A trie over sorted byte strings, in compressed sparse row form. Nodes are numbered breadth
// first, so the children of a node are consecutive and an edge needs no target.
class ByteTrie {
 public:
  using Node = uint32_t;
  static constexpr Node kRoot = 0;

  // Entries must be in ascending byte order. They are not kept.
  explicit ByteTrie(std::span<const std::string_view> entries);

  std::optional<Node> child(Node node, char byte) const;
  std::optional<Node> find(std::string_view prefix) const;
  Range children(Node node) const { return {first_child_[node], first_child_[node + 1]}; }
  char last_byte(Node node) const { return static_cast<char>(label_[node]); }

  // The entries that start with the node's bytes.
  Range entries(Node node) const { return entries_[node]; }
  // Whether an entry ends at the node. It is the first of entries(node).
  bool is_entry(Node node) const;

  Range starting_with(std::string_view prefix) const;
  bool contains(std::string_view entry) const;
  bool contains_prefix_of(std::string_view text) const;

 private:
  std::vector<Node> first_child_;  // one more than there are nodes
  std::vector<uint8_t> label_;     // of the edge into the node
  std::vector<Range> entries_;
};

}  // namespace ec
