#pragma once

#include <vector>

#include "judge/policy/fit.h"
#include "judge/policy/guard.h"
#include "judge/policy/known_words.h"
#include "judge/policy/trigger.h"
#include "judge/query/prompt.h"
#include "judge/query/query.h"
#include "judge/query/suggestion.h"
#include "judge/search/beam.h"
#include "judge/search/blend.h"
#include "judge/search/constraint.h"
#include "judge/search/rivals.h"
#include "judge/search/workspace.h"

namespace ec {

struct Outcome {
  Suggestions best;
  std::vector<MissingNodes> missing;  // if there are any, `best` is only the best so far
  // Other tokens that the writer may be typing, likeliest first. Their nodes would spare a later
  // key its pass.
  std::vector<MissingNodes> alternatives = {};
};

// The search for free text. Its constraint is that tokens agree with what is typed, and that the
// policy allows what they spell.
class Search {
 public:
  // A place where a suggestion may end.
  struct Stop {
    Suggestion suggestion;
    double probability;
    Features features;
    MemoryFeatures memory_features;
    bool is_expected;  // by the stock phrases, so that it is found however high the gate
  };

  // In the phrase style it finds only the first word.
  Search(Workspace& workspace, Query query);
  // For one more piece of a phrase: a word, or a mark of punctuation. The typed text ends with the
  // pieces so far, and `tokens` spell its window. The threshold only bounds the search.
  Search(Workspace& workspace, Query query, Tokens tokens);
  Search(const Search&) = delete;
  Search& operator=(const Search&) = delete;

  Outcome run();

  // False where nothing can be suggested, whatever the model thinks.
  bool has_room() const { return !prompt_.cuts.empty() && fit_.has_room(); }
  const Query& query() const { return query_; }
  const Prompt& prompt() const { return prompt_; }
  const Dictionary& dictionary() const { return workspace_.model->language.dictionary; }
  const Gate& gate() const { return gate_; }
  const Fit& fit() const { return fit_; }
  Guard& guard() { return guard_; }
  Blend& blend() { return blend_; }
  const KnownWords& known_words() const { return known_words_; }
  // For a whole word that was found elsewhere. None if it does not fit the place.
  std::optional<Ruling> judge_candidate(std::string_view text);
  // By the guard, and neither a loop nor rejected.
  bool is_allowed(std::string_view text);
  size_t wanted() const { return wanted_; }
  Wiped<WeighedMoves>& weighed() { return weighed_; }
  // All that the last run chose from.
  const Wiped<Stop>& stops() const { return stops_; }

  // The best of them that may be shown, one for each first word.
  Suggestions choose(size_t count) const;

  // As a constraint of the beam search.
  struct Progress {
    Text text;      // beyond the cursor
    double margin;  // the least lead of any of its tokens over a rival, in nats
    SourceMasses masses;
    Wiped<Milestone> milestones;  // where its earlier words end
    // The part of its probability that is of tokens which go on beyond the text.
    double overshot = 0;
    bool is_cut = false;  // its own token is one of those, so it has no node
  };
  using Path = Hypothesis<Progress>;
  void settle(Wiped<Path>& paths) const;
  static bool are_equivalent(const Path&, const Path&) { return false; }
  bool needs_node(const Path& path) const;
  void step(Path path, std::optional<NodeId> node, Wiped<Path>& next);

 private:
  Search(Workspace& workspace, Query query, std::optional<Prompt> after_word);

  Outcome explore();
  std::vector<MissingNodes> alternatives_of(const Wiped<Inflow>& flows);
  void branch(const Inflow& flow, const Path& from, Wiped<Path>& paths);
  bool wants_no_mark() const { return query_.goal.candidates > 0 || is_one_piece_; }
  bool has_shape(std::string_view text, const SourceMasses& masses) const;
  bool may_be_lone_mark(std::string_view text) const;
  bool is_likely(std::string_view text, double probability, double least) const;
  void add_lone_mark(const Path& path);
  Blend::AtNode arrive(NodeId node, const Path& path, std::string_view whole);
  bool is_expected(std::string_view text) const;
  double least_probability(std::string_view text) const;
  bool is_safe_and_new(std::string_view text);
  bool try_stop(Path& path, const std::optional<Blend::AtNode>& at_node);
  void add_stop(Path& path, double probability, double plain);
  double floor() const;

  Workspace& workspace_;
  const Query query_;
  const Trigger& trigger_;
  const Gate gate_;
  const size_t wanted_;
  const bool starts_at_token_;
  const Prompt prompt_;
  const bool follows_word_;
  const bool is_one_piece_;
  const size_t most_words_;
  const Wiped<Text> expected_;   // by the stock phrases
  const double least_expected_;  // the probability that the model must give such a word
  const Fit fit_;
  const KnownWords known_words_;
  Blend blend_;
  Guard guard_;
  double fragment_probability_ = 0;
  Wiped<Stop> stops_;
  Rivals rivals_;
  Wiped<WeighedMoves> weighed_;
};

}  // namespace ec
