// The one way from a place in a draft to what may be shown there: the sources propose, `admit`
// sifts, and the ranker gives each its confidence. The presenters only choose among the result.
#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "judge/query/suggestion.h"
#include "judge/ranking/features.h"
#include "judge/search/scene.h"

namespace ec {

struct Ranked {
  Proposal proposal;
  Verdict verdict;
  Features features = {};
  Option option = {};
};

struct Outcome {
  Suggestions best;
  std::vector<MissingNodes> missing = {};  // if there are any, `best` is only the best so far
};

class Judge {
 public:
  Judge(Workspace& workspace, Query query, std::optional<Tokens> tokens = {})
      : scene_(workspace, std::move(query), std::move(tokens)) {}

  // It runs no pass. It returns the nodes that it lacks, and is run again once they exist. No
  // decision sees what else is cached, so a warm answer equals a cold one.
  Outcome run();

  // Of the last run. The admitted are surest first, and `options` are theirs.
  const Wiped<Ranked>& admitted() const { return admitted_; }
  const Wiped<Option>& options() const { return options_; }
  const Wiped<Ranked>& refused() const { return refused_; }
  Suggestion suggestion_of(const Ranked& ranked) const;

  // For the piece after `text`. None where the model has no room for more.
  std::shared_ptr<Judge> after(std::string_view text) const;

  Scene& scene() { return scene_; }
  const Scene& scene() const { return scene_; }
  const Query& query() const { return scene_.query; }

 private:
  Found gather();
  void sift(Proposals proposals);
  void rank(Ranked& ranked) const;

  Scene scene_;
  bool is_done_ = false;
  Wiped<Ranked> admitted_, refused_;
  Wiped<Option> options_;
};

}  // namespace ec
