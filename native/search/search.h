#pragma once

#include <vector>

#include "policy/fit.h"
#include "policy/guard.h"
#include "policy/trigger.h"
#include "query/prompt.h"
#include "query/query.h"
#include "query/suggestion.h"
#include "search/blend.h"
#include "search/constraint.h"
#include "search/model.h"

namespace ec {

struct Outcome {
  Suggestions best;
  std::vector<Want> wants;  // if there are any, `best` is only the best so far
};

// A beam search over the token tree.
//
// It runs no pass: at the first nodes that are missing it stops and names them, and is run again
// once they exist. No decision looks at what else is cached, so a warm answer equals a cold one.
class Search {
 public:
  // A place where a suggestion may end.
  struct Stop {
    Suggestion suggestion;
    double probability;
    Features features;
    Recollection recollection;
    bool is_expected;  // by the stock phrases, so that it is found however high the gate
  };

  // In the phrase style it finds only the first word.
  Search(Model& model, Query query);
  // For one more piece of a phrase: a word, or a mark of punctuation. The typed text ends with the
  // pieces so far, and `tokens` spell its window. The threshold only bounds the search.
  Search(Model& model, Query query, Tokens tokens);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  Outcome run();

  // False where nothing can be suggested, whatever the model thinks.
  bool has_room() const { return !prompt_.cuts.empty() && fit_.has_room(); }
  const Query& query() const { return query_; }
  const Prompt& prompt() const { return prompt_; }
  const Gate& gate() const { return gate_; }
  const Fit& fit() const { return fit_; }
  Guard& guard() { return guard_; }
  // By the guard, and neither a loop nor rejected.
  bool is_allowed(std::string_view text);
  size_t wanted() const { return wanted_; }
  Wiped<Weighed>& weighed() { return weighed_; }
  // All that the last run chose from.
  const Wiped<Stop>& stops() const { return stops_; }

 private:
  Search(Model& model, Query query, std::optional<Prompt> after_word);

  // A token path that agrees with the typed text.
  struct Path {
    NodeId parent;
    Token token;
    Text text;  // beyond the cursor
    double probability;
    double margin;
    Routes routes;
    Wiped<Milestone> milestones;  // where its earlier words end
  };

  Outcome explore();
  void branch(const Flow& flow, const Path& from, Wiped<Path>& paths);
  void prune(Wiped<Path>& paths) const;
  bool needs_node(const Path& path) const;
  void extend(Path path, Wiped<Path>& next);
  bool is_expected(std::string_view text) const;
  double least_probability(std::string_view text) const;
  void add_stop(Path& path, double probability, double plain);
  double floor() const;
  Suggestions choose() const;

  Model& model_;
  const Query query_;
  const Trigger& trigger_;
  const Gate gate_;
  const size_t wanted_;
  const Prompt prompt_;
  const bool follows_word_;
  const bool is_one_piece_;
  const size_t most_words_;
  const Wiped<Text> expected_;  // by the stock phrases
  const Fit fit_;
  Blend blend_;
  Guard guard_;
  double fragment_probability_ = 0;
  Wiped<Stop> stops_;
  Wiped<Weighed> weighed_;
};

}  // namespace ec
