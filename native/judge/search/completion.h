#pragma once

#include <memory>
#include <optional>

#include "judge/search/search.h"
#include "judge/search/tail.h"

namespace ec {

// One call's whole answer, in stages: the search, then a phrase's tail, each cut to fit the text
// behind the cursor. It is run again and again, as a search is.
class Completion {
 public:
  Completion(Workspace& workspace, Query query);

  // It returns between the stages too, so that a phrase's first word need not wait for its tail.
  // From then on, `best` only grows.
  Outcome run();
  bool has_started_tail() const { return tail_.has_value(); }
  bool is_done() const { return is_done_; }
  const std::shared_ptr<Search>& search() const { return search_; }

 private:
  Outcome find_start();
  Outcome presentable(const std::optional<Suggestion>& suggestion);

  Workspace& workspace_;
  const std::shared_ptr<Search> search_;
  std::optional<Suggestion> start_;
  std::optional<Tail> tail_;
  Suggestions shown_;
  bool is_done_ = false;
};

}  // namespace ec
