#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "engine/model/backend.h"
#include "engine/model/head.h"

namespace ec {

// A node is known by its K/V slot.
using NodeId = Slot;
using Owner = uint64_t;

// Tokens that a search needs below a node, in a chain.
struct MissingNodes {
  NodeId parent;
  Tokens chain;
  size_t speculative = 0;  // how many at its end nobody has asked for yet
  double chance = 1;       // that the writer's text goes this way
};

struct SpeculationCounts {
  uint64_t made = 0;
  uint64_t used = 0;
};

// Every token sequence that the model has read, shared by all drafts. It is for one thread.
//
// A node lives until the last draft that used it is forgotten, or until it is the least recently
// used in a full tree. Nodes used since begin_use() are never evicted.
class Tree {
 public:
  static constexpr NodeId kRoot = 0;

  Tree(Backend& backend, const VocabularyTable& table, size_t slots = kSlots);

  // What is used in the background stays for a shorter time.
  void begin_use(Owner owner, bool is_in_background = false);

  std::optional<NodeId> child(NodeId parent, Token token);
  // Follows `tokens` as far as there are nodes; the chain is what is left.
  MissingNodes walk(NodeId from, std::span<const Token> tokens);
  // Of any node but the root.
  Distribution& distribution(NodeId node);
  // The last `most` tokens on the way to the node.
  Tokens tokens_to(NodeId node, size_t most) const;
  // All on the way from the root to the end of the gap.
  Tokens tokens_through(const MissingNodes& gap) const;
  size_t depth(NodeId node) const { return nodes_[node].depth; }

  // One pass over the first `most_rows` missing nodes. Returns how many there were, or 0 if the
  // pass was stopped.
  size_t grow(std::span<const MissingNodes> missing, size_t most_rows,
              const std::atomic<bool>* stop = nullptr);

  // Since the last call: the speculative nodes that were computed, and those that came to be used.
  SpeculationCounts take_speculation_counts() { return std::exchange(speculation_, {}); }

  // Both wipe what they free. Neither allocates, so they work when memory has run out.
  void release(Owner owner);
  void clear();

  size_t size() const { return nodes_.size() - 1 - free_.size(); }

 private:
  struct Node {
    Token token = 0;
    NodeId parent = kRoot;
    NodeId first_child = kRoot;  // the root is nobody's child, so it stands for none
    NodeId next_sibling = kRoot;
    uint32_t depth = 0;  // 0 for a free node, too
    bool is_unused_speculation = false;
    uint64_t last_use = 0;
    uint64_t standing = 0;      // the lowest goes first
    std::vector<Owner> owners;  // an owner of a node owns its ancestors
    Distribution distribution;
  };

  void touch(Node& node) const;
  NodeId add(NodeId parent, Token token);
  void add_chains(std::span<const MissingNodes> missing, size_t most_rows,
                  std::vector<NodeId>& added);
  void remove(std::span<NodeId> nodes);
  void make_room(size_t count);
  std::vector<Slot> path_to(NodeId node) const;
  // The list lasts until the next call.
  template <class Test>
  std::span<NodeId> nodes_where(Test test);

  Backend& backend_;
  const VocabularyTable& table_;
  Wiped<Node> nodes_;
  std::vector<NodeId> free_;  // descending, so that a path's slots tend to be adjacent
  std::vector<NodeId> found_;
  Owner owner_ = 0;
  uint64_t use_ = 0;
  uint64_t standing_ = 0;
  SpeculationCounts speculation_;
};

}  // namespace ec
