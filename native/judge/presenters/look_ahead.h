#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "judge/presenters/completion.h"

namespace ec {

struct PassPlan {
  std::vector<MissingNodes> missing;
  std::vector<MissingNodes> alternatives;  // for its spare rows
};

// Work between keys. It runs the searches that the likeliest next keys would start, and collects
// the nodes that they lack. It only ever adds nodes, so it cannot change an answer.
class LookAhead {
 public:
  // `answered` has run to its end, with this result.
  LookAhead(Workspace& workspace, std::shared_ptr<Judge> answered, const Suggestions& shown);

  // No node is missing once the budget is spent or nothing is worth a pass.
  PassPlan next_pass(const std::atomic<bool>& stop);

  // The work that it has begun on this very query, if it has foreseen it.
  std::shared_ptr<Completion> take(const Query& query);

 private:
  struct NextKeys {
    Text keys;
    double probability = 0;
    double risk = 0;  // the part of that in which they may need a node
    std::shared_ptr<Completion> completion;
    bool is_ready = false;
  };

  // Returns the chance that a pass now would read the token that is being typed.
  double weigh_next_keys();
  void add_keys_at(NodeId node, ByteTrie::Node prefix, size_t typed_size, double probability);
  void add_next_keys(std::string_view keys, double probability, bool may_need_node = true);
  std::vector<MissingNodes> missing_after(NextKeys& next);
  PassPlan plan_for_next_keys(const std::atomic<bool>& stop);
  std::vector<MissingNodes> missing_for_next_window() const;

  Workspace& workspace_;
  std::shared_ptr<Judge> answered_;
  Suggestions shown_;
  Wiped<NextKeys> next_keys_;
  size_t passes_left_;
};

}  // namespace ec
