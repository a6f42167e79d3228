#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// Positions in a sorted list of entries.
struct Range {
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool operator==(const Range&) const = default;
};

// A trie over sorted byte strings, in compressed sparse row form. A row holds the edges out of one
// branch point, and an edge is a label and a tail: the bytes up to the next branch point.
//
// Row 0 is the empty row of all leaves, and the root's is the last. The arrays may come from a
// damaged file: then answers are wrong, but no read is out of bounds and no walk is endless.
class ByteTrie {
 public:
  struct Edge {
    uint32_t row;          // that it leads to, which is less than its own
    uint32_t first_entry;  // below it
    uint32_t tail_end;     // the tail starts where the previous edge's ends
  };
  struct Arrays {
    std::span<const uint32_t> row_ends;  // in edges
    std::span<const Edge> edges;
    std::span<const uint8_t> labels;  // by edge, ascending in a row
    std::string_view tails;
    uint32_t entries = 0;
  };
  // A place in the trie, which may be inside an edge.
  struct Node {
    uint32_t row;
    Range tail;  // what is left of it
    Range below;
    bool operator==(const Node&) const = default;
  };
  static constexpr Node kRoot{UINT32_MAX, {0, 0}, {0, 0}};

  // Entries must be in ascending byte order. They are not kept.
  explicit ByteTrie(std::span<const std::string_view> entries);
  // The arrays must outlive the trie, and there is a label for each edge.
  explicit ByteTrie(const Arrays& arrays) : arrays_(arrays) {}

  std::optional<Node> child(const Node& node, char byte) const;
  std::optional<Node> find(std::string_view bytes, const Node& from = kRoot) const;
  // The bytes that have a child. It reads less than for_each_child.
  std::string_view next_bytes(const Node& node) const;
  // Calls visit(byte, child), in byte order.
  template <class Visit>
  void for_each_child(const Node& node, const Visit& visit) const {
    if (!node.tail.empty()) return visit(arrays_.tails[node.tail.begin], along_tail(node));
    const Range row = edges_of(node);
    for (uint32_t edge = row.begin; edge < row.end; ++edge) {
      visit(static_cast<char>(arrays_.labels[edge]), follow(node, row, edge));
    }
  }

  // The entries that start with the node's bytes.
  Range entries(const Node& node) const {
    return node.row == kRoot.row ? Range{0, arrays_.entries} : node.below;
  }
  // Whether an entry ends at the node. It is the first of entries(node).
  bool is_entry(const Node& node) const;
  // What one of entries(node) has beyond the node, up to `most` bytes.
  Text rest_of(Node node, uint32_t entry, size_t most) const;

  bool contains(std::string_view entry) const;

 private:
  static Node along_tail(const Node& node) {
    return {node.row, {node.tail.begin + 1, node.tail.end}, node.below};
  }
  Range edges_of(const Node& node) const;
  std::string_view labels_of(Range row) const;
  Node follow(const Node& node, Range row, uint32_t edge) const;

  std::shared_ptr<const void> storage_;
  Arrays arrays_;
};

}  // namespace ec
