#pragma once

#include <vector>

#include "decode/blend.h"
#include "decode/constraint.h"
#include "decode/fit.h"
#include "decode/model.h"
#include "decode/prompt.h"
#include "decode/query.h"
#include "decode/suggestion.h"
#include "decode/trigger.h"
#include "guard/guard.h"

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
  };

  Search(Model& model, Query query);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  Outcome run();

  // False where nothing can be suggested, whatever the model thinks.
  bool has_room() const { return !prompt_.cuts.empty() && fit_.has_room(); }
  const Query& query() const { return query_; }
  const Prompt& prompt() const { return prompt_; }
  const Gate& gate() const { return gate_; }
  const Fit& fit() const { return fit_; }
  size_t wanted() const { return wanted_; }
  Wiped<Weighed>& weighed() { return weighed_; }
  // All that the last run chose from.
  const Wiped<Stop>& stops() const { return stops_; }

 private:
  // A token path that agrees with the typed text.
  struct Path {
    NodeId parent;
    Token token;
    Text text;  // beyond the cursor
    double probability;
    double margin;
    Routes routes;
  };

  Outcome explore();
  void branch(const Flow& flow, std::string_view before, double margin, Wiped<Path>& paths);
  void prune(Wiped<Path>& paths) const;
  bool needs_node(const Path& path) const;
  void extend(const Path& path, Wiped<Path>& next);
  bool is_allowed(std::string_view text);
  void add_stop(const Path& path, double probability, double plain);
  double floor() const;
  Suggestions choose() const;

  Model& model_;
  const Query query_;
  const Trigger& trigger_;
  const Gate gate_;
  const size_t wanted_;
  const Prompt prompt_;
  const Fit fit_;
  Blend blend_;
  Guard guard_;
  double fragment_probability_ = 0;
  Wiped<Stop> stops_;
  Wiped<Weighed> weighed_;
};

}  // namespace ec
