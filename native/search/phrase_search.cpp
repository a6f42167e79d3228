#include "search/phrase_search.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <tuple>
#include <utility>

#include "base/bytes.h"
#include "base/hash.h"
#include "query/limits.h"
#include "search/constraint.h"
#include "search/healing.h"

namespace ec {
namespace {

constexpr size_t kSpareBeams = 2;
// Of the chance that a word ends, the part where the entry does: most words are followed by more.
constexpr double kEndsEntry = 0.3;
// An entry that the model has never heard of is still one that the host expects.
constexpr double kEvenShare = 0.1;

class PhraseSearch {
 public:
  PhraseSearch(Model& model, const PhraseSet& phrases, Wiped<Weighed>& weighed, size_t beams,
               double least)
      : model_(model),
        phrases_(phrases),
        trie_(phrases.trie()),
        weighed_(weighed),
        beams_(beams),
        least_(least) {}

  std::vector<Want> run(const Healing& healing, const ByteTrie::Node& node);
  // For entries that no path has told apart.
  void share_evenly(const ByteTrie::Node& node, double probability);
  Wiped<Ranking::Entry> ranked(std::string_view begun, const ByteTrie::Node& node) const;

 private:
  struct Path {
    NodeId parent;
    Token token;
    ByteTrie::Node node;
    double probability;
  };

  const Allowed& weigh(const State& state, const Scores& scores, const Cut* cut,
                       const ByteTrie::Node& node);
  double add_paths(NodeId parent, const Cut* cut, const ByteTrie::Node& node, double share);
  void extend(const Path& path, NodeId own);
  void prune();

  Model& model_;
  const PhraseSet& phrases_;
  const ByteTrie& trie_;
  Wiped<Weighed>& weighed_;
  const size_t beams_;
  const double least_;
  Wiped<Path> paths_;
  std::map<uint32_t, double> found_;  // by entry
};

ByteTrie::Node prefix_of(const Cut* cut) { return cut != nullptr ? cut->rest : ByteTrie::kRoot; }

const Allowed& PhraseSearch::weigh(const State& state, const Scores& scores, const Cut* cut,
                                   const ByteTrie::Node& node) {
  const Weighed::Place place{hash_bytes(bytes_of_all(state.values)), prefix_of(cut), node};
  const auto known = std::ranges::find(weighed_, place, &Weighed::place);
  if (known != weighed_.end()) return known->allowed;
  Allowed allowed = allowed_tokens(model_.tokenizer, model_.head.prefixes(), place.prefix,
                                   cut != nullptr ? cut->rest_size : 0, trie_, node, scores.top);
  for (Allowed::Move& move : allowed.moves) {
    move.share = std::max(scores.share_of(model_.head.table().logit(state, move.token)), 1e-20);
  }
  weighed_.push_back({place, std::move(allowed)});
  return weighed_.back().allowed;
}

// Returns the share that the paths must be measured against.
double PhraseSearch::add_paths(NodeId parent, const Cut* cut, const ByteTrie::Node& node,
                               double share) {
  Distribution& distribution = model_.tree.distribution(parent);
  const Scores& scores = model_.head.scores(distribution, prefix_of(cut));
  const auto began = std::chrono::steady_clock::now();
  const Allowed& allowed = weigh(distribution.state, scores, cut, node);
  double total = 0;
  for (const Allowed::Move& move : allowed.moves) {
    paths_.push_back({parent, move.token, move.node, share * move.share});
    total += paths_.back().probability;
  }
  model_.constraint_time += std::chrono::steady_clock::now() - began;
  // Any token that was not looked at may be allowed too.
  return allowed.is_complete ? total : std::max(total, share);
}

void PhraseSearch::extend(const Path& path, NodeId own) {
  const size_t first = paths_.size();
  double ends = 0;
  if (trie_.is_entry(path.node)) {
    ends = kEndsEntry * model_.head.scores(model_.tree.distribution(own)).word_end_share + 1e-9;
  }
  const double total = add_paths(own, nullptr, path.node, 1) + ends;
  if (!(total > 0)) return share_evenly(path.node, path.probability);
  for (Path& child : std::span(paths_).subspan(first))
    child.probability *= path.probability / total;
  if (ends > 0) found_[trie_.entries(path.node).begin] += path.probability * ends / total;
}

void PhraseSearch::prune() {
  std::erase_if(paths_, [&](const Path& path) {
    const Range below = trie_.entries(path.node);
    if (below.size() == 1) found_[below.begin] += path.probability;
    return below.size() <= 1;
  });
  std::ranges::sort(paths_, std::greater(), [](const Path& path) {
    return std::tuple(path.probability, path.token, path.node.below.begin);
  });
  // Paths above the same entries differ only in tokens that the trie forces, so the best goes on.
  Wiped<Path> kept;
  for (const Path& path : paths_) {
    const auto same = std::ranges::find(kept, trie_.entries(path.node), [&](const Path& other) {
      return trie_.entries(other.node);
    });
    if (same != kept.end()) {
      same->probability += path.probability;
    } else if (kept.size() < beams_) {
      kept.push_back(path);
    }
  }
  std::erase_if(kept, [&](const Path& path) { return path.probability < least_; });
  paths_ = std::move(kept);
}

std::vector<Want> PhraseSearch::run(const Healing& healing, const ByteTrie::Node& node) {
  double total = 0;
  for (const auto& [parent, cut, share] : healing.branches)
    total += add_paths(parent, cut, node, share);
  for (Path& path : paths_) path.probability /= std::max(total, 1e-300);
  for (size_t step = 0;; ++step) {
    prune();
    if (paths_.empty() || step == kMostSteps) break;
    std::vector<Want> wants;
    for (const Path& path : std::exchange(paths_, {})) {
      if (const auto own = model_.tree.child(path.parent, path.token)) {
        extend(path, *own);
      } else {
        wants.push_back({path.parent, {path.token}});
      }
    }
    if (!wants.empty()) return wants;
  }
  for (const Path& path : paths_) share_evenly(path.node, path.probability);
  return {};
}

void PhraseSearch::share_evenly(const ByteTrie::Node& node, double probability) {
  const Range below = trie_.entries(node);
  for (uint32_t at = 0; at < std::min<size_t>(below.size(), beams_); ++at) {
    found_[below.begin + at] += probability / below.size();
  }
}

Wiped<Ranking::Entry> PhraseSearch::ranked(std::string_view begun,
                                           const ByteTrie::Node& node) const {
  Wiped<std::pair<uint32_t, double>> order(found_.begin(), found_.end());
  std::ranges::stable_sort(order, std::greater(), &std::pair<uint32_t, double>::second);
  order.resize(std::min(order.size(), 2 * beams_));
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

Ranking rank_entries(Model& model, Search& call, std::string_view begun, const ByteTrie::Node& node,
                     double least) {
  const Query& query = call.query();
  const Prompt& prompt = call.prompt();
  PhraseSearch search(model, *query.phrases, call.weighed(), call.wanted() + kSpareBeams, least);
  if (query.phrases->trie().entries(node).size() == 1 || prompt.cuts.empty()) {
    search.share_evenly(node, 1);
    return {search.ranked(begun, node), {}};
  }
  Healing healing = heal(model, query.context->tokens, prompt);
  std::vector<Want> wants = std::move(healing.wants);
  if (wants.empty()) wants = search.run(healing, node);
  if (!wants.empty()) return {{}, std::move(wants)};
  search.share_evenly(node, 1e-9);
  return {search.ranked(begun, node), {}};
}

}  // namespace ec
