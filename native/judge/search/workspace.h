// All that changes while a model runs. It is for one thread at a time.
#pragma once

#include <chrono>
#include <memory>

#include "engine/cache/tree.h"
#include "judge/model.h"
#include "judge/search/word_memo.h"
#include "sources/profile/recall.h"

namespace ec {

struct Workspace {
  explicit Workspace(const ModelOptions& options);

  // Wipes what the last steps left outside the tree. It allocates nothing.
  void wipe_scratch();

  const std::shared_ptr<const Model> model;
  Head head;
  const std::unique_ptr<Executor> executor;
  Tree tree;
  mutable RecentPretokens pretokens;
  Recall recall;
  Speculator speculator;
  WordMemo word_memo;
  std::chrono::nanoseconds constraint_time{};  // until the worker takes it
};

}  // namespace ec
