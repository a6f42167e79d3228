#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "judge/presenters/completion.h"

namespace ec {

// Work between keys. It runs the searches that the likeliest next keys would start, and collects
// the nodes that they lack. It only ever adds nodes, so it cannot change an answer.
class LookAhead {
 public:
  // `answered` has run to its end, with this result.
  LookAhead(Workspace& workspace, std::shared_ptr<Judge> answered, const Suggestions& shown);

  // The nodes for the next pass; none once the budget is spent or nothing is worth a pass.
  std::vector<MissingNodes> next_missing(const std::atomic<bool>& stop);

 private:
  struct NextKeys {
    Text keys;
    double probability = 0;
    std::shared_ptr<Completion> completion;
    bool is_ready = false;
  };

  void weigh_next_keys();
  void add_next_keys(std::string_view keys, double probability);
  std::vector<MissingNodes> missing_for_next_keys(const std::atomic<bool>& stop);
  std::vector<MissingNodes> missing_for_next_window() const;

  Workspace& workspace_;
  std::shared_ptr<Judge> answered_;
  Suggestions shown_;
  Wiped<NextKeys> next_keys_;
  size_t passes_left_;
};

}  // namespace ec
