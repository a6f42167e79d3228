#include "judge/search/phrase_search.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "base/bytes.h"
#include "base/hash.h"
#include "judge/query/limits.h"
#include "judge/search/constraint.h"
#include "judge/search/healing.h"

namespace ec {
namespace {

// Of the chance that a word ends, the part where the entry does: most words are followed by more.
constexpr double kEndsEntry = 0.3;
// An entry that the model has never heard of is still one that the host expects.
constexpr double kEvenShare = 0.1;

class PhraseSearch {
 public:
  PhraseSearch(Workspace& workspace, const PhraseSet& phrases, Wiped<WeighedMoves>& weighed,
               size_t results, double least)
      : workspace_(workspace),
        phrases_(phrases),
        trie_(phrases.trie()),
        weighed_(weighed),
        results_(results),
        least_(least) {}

  std::vector<MissingNodes> run(const Healing& healing, const ByteTrie::Node& node);
  // For entries that no path has told apart.
  void share_evenly(const ByteTrie::Node& node, double probability);
  Wiped<Ranking::Entry> ranked(std::string_view begun, const ByteTrie::Node& node) const;

  // As a constraint of the beam search.
  using Progress = ByteTrie::Node;
  using Path = Hypothesis<Progress>;
  void settle(Wiped<Path>& paths);
  // Paths above the same entries differ only in tokens that the trie forces.
  bool are_equivalent(const Path& a, const Path& b) const {
    return trie_.entries(a.state) == trie_.entries(b.state);
  }
  bool needs_node(const Path& path) const { return path.probability >= least_; }
  void step(const Path& path, std::optional<NodeId> own, Wiped<Path>& paths);

 private:
  size_t beams() const { return results_ + kSpareBeams; }
  const Allowed& weigh(const State& state, const Scores& scores, const Cut* cut,
                       const ByteTrie::Node& node);
  double add_paths(NodeId parent, const Cut* cut, const ByteTrie::Node& node, double share,
                   Wiped<Path>& paths);

  Workspace& workspace_;
  const PhraseSet& phrases_;
  const ByteTrie& trie_;
  Wiped<WeighedMoves>& weighed_;
  const size_t results_;
  const double least_;
  std::map<uint32_t, double> found_;  // by entry
};

ByteTrie::Node prefix_of(const Cut* cut) { return cut != nullptr ? cut->rest : ByteTrie::kRoot; }

const Allowed& PhraseSearch::weigh(const State& state, const Scores& scores, const Cut* cut,
                                   const ByteTrie::Node& node) {
  const WeighedMoves::Place place{hash_bytes(bytes_of_all(state.values)), prefix_of(cut), node};
  const auto known = std::ranges::find(weighed_, place, &WeighedMoves::place);
  if (known != weighed_.end()) return known->allowed;
  Allowed allowed =
      allowed_tokens(workspace_.model->tokenizer, workspace_.head.prefixes(), place.prefix,
                     cut != nullptr ? cut->rest_size : 0, trie_, node, scores.top);
  for (Allowed::Move& move : allowed.moves) {
    move.share = std::max(scores.share_of(workspace_.head.table().logit(state, move.token)), 1e-20);
  }
  weighed_.push_back({place, std::move(allowed)});
  return weighed_.back().allowed;
}

// Returns the share that the paths must be measured against.
double PhraseSearch::add_paths(NodeId parent, const Cut* cut, const ByteTrie::Node& node,
                               double share, Wiped<Path>& paths) {
  Distribution& distribution = workspace_.tree.distribution(parent);
  const Scores& scores = workspace_.head.scores(distribution, prefix_of(cut));
  const auto began = std::chrono::steady_clock::now();
  const Allowed& allowed = weigh(distribution.state, scores, cut, node);
  double total = 0;
  for (const Allowed::Move& move : allowed.moves) {
    paths.push_back({parent, move.token, share * move.share, move.node});
    total += paths.back().probability;
  }
  workspace_.constraint_time += std::chrono::steady_clock::now() - began;
  // Any token that was not looked at may be allowed too.
  return allowed.is_complete ? total : std::max(total, share);
}

void PhraseSearch::step(const Path& path, std::optional<NodeId> own, Wiped<Path>& paths) {
  if (!own) return;
  const size_t first = paths.size();
  double ends = 0;
  if (trie_.is_entry(path.state)) {
    ends = kEndsEntry * workspace_.head.scores(workspace_.tree.distribution(*own)).word_end_share +
           1e-9;
  }
  const double total = add_paths(*own, nullptr, path.state, 1, paths) + ends;
  if (!(total > 0)) return share_evenly(path.state, path.probability);
  for (Path& child : std::span(paths).subspan(first)) child.probability *= path.probability / total;
  if (ends > 0) found_[trie_.entries(path.state).begin] += path.probability * ends / total;
}

void PhraseSearch::settle(Wiped<Path>& paths) {
  std::erase_if(paths, [&](const Path& path) {
    const Range below = trie_.entries(path.state);
    if (below.size() == 1) found_[below.begin] += path.probability;
    return below.size() <= 1;
  });
}

std::vector<MissingNodes> PhraseSearch::run(const Healing& healing, const ByteTrie::Node& node) {
  Wiped<Path> paths;
  double total = 0;
  for (const auto& [parent, cut, share] : healing.branches)
    total += add_paths(parent, cut, node, share, paths);
  for (Path& path : paths) path.probability /= std::max(total, 1e-300);
  std::vector<MissingNodes> missing = beam_search(workspace_.tree, *this, paths, results_);
  for (const Path& path : paths) {
    if (missing.empty() && needs_node(path)) share_evenly(path.state, path.probability);
  }
  return missing;
}

void PhraseSearch::share_evenly(const ByteTrie::Node& node, double probability) {
  const Range below = trie_.entries(node);
  for (uint32_t at = 0; at < std::min<size_t>(below.size(), beams()); ++at) {
    found_[below.begin + at] += probability / below.size();
  }
}

Wiped<Ranking::Entry> PhraseSearch::ranked(std::string_view begun,
                                           const ByteTrie::Node& node) const {
  Wiped<std::pair<uint32_t, double>> order(found_.begin(), found_.end());
  std::ranges::stable_sort(order, std::greater(), &std::pair<uint32_t, double>::second);
  order.resize(std::min(order.size(), 2 * beams()));
  const double even = kEvenShare / std::max(trie_.entries(node).size(), 1U);
  Wiped<Ranking::Entry> entries;
  for (const auto& [entry, probability] : order) {
    if (auto rest = phrases_.rest_of(begun, node, entry)) {
      entries.push_back({std::move(*rest), (1 - kEvenShare) * std::min(probability, 1.0) + even});
    }
  }
  return entries;
}

}  // namespace

Ranking rank_entries(Scene& scene, std::string_view begun, const ByteTrie::Node& node,
                     double least) {
  const Query& query = scene.query;
  Workspace& workspace = scene.workspace;
  // Entries have their own case, so the model must read the text as it is typed.
  const bool is_recased =
      scene.prompt.capitals != Capitals::kNone ||
      std::ranges::any_of(scene.prompt.cuts, [](const Cut& cut) { return cut.weight != 1; });
  const Prompt prompt =
      is_recased ? read_prompt(scene.model().tokenizer, workspace.head.prefixes(), query.typed)
                 : scene.prompt;
  PhraseSearch search(workspace, *query.phrases, scene.weighed, scene.wanted(), least);
  if (query.phrases->trie().entries(node).size() == 1 || prompt.cuts.empty()) {
    search.share_evenly(node, 1);
    return {search.ranked(begun, node), {}};
  }
  Healing healing = heal(workspace, query.context->tokens, prompt);
  std::vector<MissingNodes> missing = std::move(healing.missing);
  if (missing.empty()) missing = search.run(healing, node);
  if (!missing.empty()) return {{}, std::move(missing)};
  search.share_evenly(node, 1e-9);
  return {search.ranked(begun, node), {}};
}

}  // namespace ec
