#include "engine/cache/tree.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ec {

Tree::Tree(Backend& backend, const VocabularyTable& table, size_t slots)
    : backend_(backend), table_(table), nodes_(slots) {
  found_.reserve(slots);
  for (auto node = static_cast<NodeId>(slots - 1); node != kRoot; --node) free_.push_back(node);
}

void Tree::begin_use(Owner owner, bool is_in_background) {
  // In uses. Reading a context takes under ten.
  constexpr uint64_t kLead = 1000;
  owner_ = owner;
  standing_ = ++use_ + (is_in_background ? 0 : kLead);
}

void Tree::touch(Node& node) const {
  node.last_use = use_;
  node.standing = std::max(node.standing, standing_);
  if (std::ranges::find(node.owners, owner_) == node.owners.end()) node.owners.push_back(owner_);
}

std::optional<NodeId> Tree::child(NodeId parent, Token token) {
  for (NodeId node = nodes_[parent].first_child; node != kRoot; node = nodes_[node].next_sibling) {
    if (nodes_[node].token != token) continue;
    touch(nodes_[node]);
    return node;
  }
  return std::nullopt;
}

MissingNodes Tree::walk(NodeId from, std::span<const Token> tokens) {
  for (; !tokens.empty(); tokens = tokens.subspan(1)) {
    const auto next = child(from, tokens.front());
    if (!next) break;
    from = *next;
  }
  return {from, Tokens(tokens.begin(), tokens.end())};
}

Distribution& Tree::distribution(NodeId node) {
  speculation_.used += std::exchange(nodes_[node].is_unused_speculation, false) ? 1 : 0;
  return nodes_[node].distribution;
}

Tokens Tree::tokens_to(NodeId node, size_t most) const {
  Tokens tokens;
  for (; node != kRoot && tokens.size() < most; node = nodes_[node].parent) {
    tokens.push_back(nodes_[node].token);
  }
  std::ranges::reverse(tokens);
  return tokens;
}

Tokens Tree::tokens_through(const MissingNodes& gap) const {
  Tokens tokens = tokens_to(gap.parent, SIZE_MAX);
  tokens.insert(tokens.end(), gap.chain.begin(), gap.chain.end());
  return tokens;
}

NodeId Tree::add(NodeId parent, Token token) {
  const NodeId id = free_.back();
  Node& node = nodes_[id];
  touch(node);
  free_.pop_back();
  node.token = token;
  node.parent = parent;
  node.depth = nodes_[parent].depth + 1;
  node.next_sibling = std::exchange(nodes_[parent].first_child, id);
  return id;
}

// Every descendant of each node must be among them.
void Tree::remove(std::span<NodeId> nodes) {
  std::ranges::sort(nodes, std::greater(), [&](NodeId id) { return nodes_[id].depth; });
  for (const NodeId id : nodes) {
    NodeId* link = &nodes_[nodes_[id].parent].first_child;
    while (*link != id) link = &nodes_[*link].next_sibling;
    *link = nodes_[id].next_sibling;
    nodes_[id] = {};
    backend_.wipe_slot(id);
    free_.push_back(id);
  }
  std::ranges::sort(free_, std::greater());
}

template <class Test>
std::span<NodeId> Tree::nodes_where(Test test) {
  found_.clear();
  for (NodeId id = 1; id < nodes_.size(); ++id) {
    if (nodes_[id].depth != 0 && test(nodes_[id])) found_.push_back(id);
  }
  return found_;
}

void Tree::release(Owner owner) {
  remove(nodes_where([&](Node& node) {
    std::erase(node.owners, owner);
    return node.owners.empty();
  }));
}

void Tree::clear() {
  remove(nodes_where([](const Node&) { return true; }));
  backend_.release_memory();
}

void Tree::make_room(size_t count) {
  if (free_.size() >= count) return;
  // A node is reached through its ancestors, so it is never more recent than they are.
  auto unused = nodes_where([&](const Node& node) { return node.last_use != use_; });
  std::ranges::sort(unused, {},
                    [&](NodeId id) { return std::pair(nodes_[id].standing, ~nodes_[id].depth); });
  remove(unused.first(std::min(unused.size(), count + nodes_.size() / 16)));
  if (free_.size() < count) throw std::logic_error("one search filled the token tree");
}

std::vector<Slot> Tree::path_to(NodeId node) const {
  std::vector<Slot> path(nodes_[node].depth + 1, kRoot);
  for (; node != kRoot; node = nodes_[node].parent) path[nodes_[node].depth] = node;
  return path;
}

void Tree::add_chains(std::span<const MissingNodes> missing, size_t most_rows,
                      std::vector<NodeId>& added) {
  for (const MissingNodes& gap : missing) {
    const MissingNodes rest = walk(gap.parent, gap.chain);
    const Tokens& tokens = rest.chain;
    NodeId node = rest.parent;
    for (size_t i = 0; i < tokens.size() && added.size() < most_rows; ++i) {
      added.push_back(node = add(node, tokens[i]));
      nodes_[node].is_unused_speculation = tokens.size() - i <= gap.speculative;
    }
  }
}

size_t Tree::grow(std::span<const MissingNodes> missing, size_t most_rows,
                  const std::atomic<bool>* stop) {
  make_room(most_rows);
  const size_t width = table_.width();
  std::vector<NodeId> added;
  added.reserve(most_rows);
  try {
    add_chains(missing, most_rows, added);
    Pass pass{.embeddings = Wiped<float>(added.size() * width), .paths = {}, .stop = stop};
    for (size_t row = 0; row < added.size(); ++row) {
      table_.embed(nodes_[added[row]].token,
                   std::span(pass.embeddings).subspan(row * width, width));
      pass.paths.push_back(path_to(added[row]));
    }
    Wiped<float> hidden(pass.embeddings.size());
    if (!added.empty() && backend_.run(pass, hidden)) {
      for (size_t row = 0; row < added.size(); ++row) {
        Node& node = nodes_[added[row]];
        node.distribution.state = table_.state_of(std::span(hidden).subspan(row * width, width));
        speculation_.made += node.is_unused_speculation ? 1 : 0;
      }
      return added.size();
    }
  } catch (...) {
    remove(added);
    throw;
  }
  remove(added);
  return 0;
}

}  // namespace ec
