#pragma once

#include <memory>
#include <optional>

#include "judge/judge.h"
#include "judge/presenters/host_ranking.h"
#include "judge/presenters/phrase.h"

namespace ec {

// One call's whole answer: ghost text, a bar, a correction, an explanation or the order of a host's
// options. It is run again and again, as a judge is.
class Completion {
 public:
  Completion(Workspace& workspace, Query query);

  // It returns after a phrase's first word too, so that this need not wait for the tail. From then
  // on, `best` only grows.
  Outcome run();
  // Runs until there is something to show, or nothing will be, and keeps that for the next `run`.
  // Returns the nodes that it lacks for that.
  std::vector<MissingNodes> prepare();
  // Nodes that the next keys may need, for the spare rows of a pass.
  std::vector<MissingNodes> alternatives();
  bool has_started_tail() const { return !phrases_.empty(); }
  bool is_done() const { return is_done_; }
  const std::shared_ptr<Judge>& judge() const { return judge_; }

 private:
  Outcome ghost_text();
  Outcome bar();
  Outcome correction();
  Outcome ranking();
  Outcome presentable(const std::optional<Suggestion>& suggestion);

  const std::shared_ptr<Judge> judge_;
  const std::shared_ptr<Judge> explainer_;      // if an explanation is asked for
  const std::shared_ptr<HostRanking> ranking_;  // if the goal ranks
  Wiped<std::shared_ptr<Phrase>> phrases_;
  Suggestions shown_;
  std::optional<Suggestions> prepared_;
  bool is_done_ = false;
};

}  // namespace ec
