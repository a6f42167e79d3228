#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "search/search.h"

namespace ec {

// Work between keys. It runs the searches that the likeliest next keys would start, and collects
// the nodes that they lack. It only ever adds nodes, so it cannot change an answer.
class LookAhead {
 public:
  // `answered` has run to its end, with this result.
  LookAhead(Workspace& workspace, std::shared_ptr<Search> answered, const Suggestions& shown);

  // The nodes for the next pass; none once the budget is spent or nothing is worth a pass.
  std::vector<Want> next_wants(const std::atomic<bool>& stop);

 private:
  struct Guess {
    Text keys;
    double probability = 0;
    std::shared_ptr<Search> search;
    bool is_ready = false;
  };

  void weigh_next_keys();
  void add_guess(std::string_view keys, double probability);
  std::vector<Want> wants_of_next_keys(const std::atomic<bool>& stop);
  std::vector<Want> wants_of_next_window() const;

  Workspace& workspace_;
  std::shared_ptr<Search> answered_;
  Suggestions shown_;
  Wiped<Guess> guesses_;
  size_t passes_left_;
};

}  // namespace ec
