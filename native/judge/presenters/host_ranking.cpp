#include "judge/presenters/host_ranking.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "judge/search/blend.h"

namespace ec {
namespace {

constexpr double kNever = -std::numeric_limits<double>::infinity();
// The head's estimates say nothing of a share below this.
constexpr double kLeastShare = 1e-6;

double log_sum(double one, double other) {
  const auto [least, most] = std::minmax(one, other);
  return least == kNever ? most : most + std::log1p(std::exp(least - most));
}

}  // namespace

HostRanking::HostRanking(Scene& scene) : scene_(scene), paths_(scene) {
  const Wiped<Text>& options = scene.query.options->texts;
  Wiped<std::tuple<Text, std::string_view, size_t>> sorted;
  for (size_t at = 0; at < options.size(); ++at)
    sorted.emplace_back(paths_.plain(options[at]), options[at], at);
  // Neighbours then share nodes, and no sum depends on the host's order.
  std::ranges::sort(sorted);
  for (const auto& [text, option, at] : sorted) {
    if (text.empty()) refuse("An option", "is empty, or has nothing visible.");
    if (readings_.empty() || readings_.back().text != text) readings_.push_back({text, kNever, {}});
    Wiped<size_t>& places = readings_.back().places;
    if (places.empty() || options[places.back()] != option) places.push_back(at);
  }
  for (size_t at = 0; at < readings_.size(); ++at) {
    for (OptionPath& path : paths_.of(readings_[at].text)) open_.push_back({at, std::move(path)});
  }
}

Outcome HostRanking::run() {
  if (is_done()) return {best_first()};
  Tree& tree = scene_.workspace.tree;
  const MissingNodes trunk = find_settled(tree, scene_.query.context->tokens, paths_.trunk());
  // What a run touches cannot be evicted. One path with its trunk takes up to half of the tree.
  const size_t most_tokens = scene_.model().manifest().slots / 8;
  size_t first = open_.size() - 1, tokens = 0;
  while (first > 0 && (tokens += open_[first - 1].path.tokens.size() + 1) <= most_tokens) --first;

  Outcome outcome;
  const auto batch = std::span(open_).subspan(first);
  for (const OpenPath& open : batch) {
    Tokens chain = trunk.chain;
    chain.insert(chain.end(), open.path.tokens.begin(), open.path.tokens.end());
    MissingNodes gap = tree.walk(trunk.parent, chain);
    if (!gap.chain.empty()) outcome.missing.push_back(std::move(gap));
  }
  if (!outcome.missing.empty()) return outcome;
  for (const auto& [reading, path] : batch) {
    double& sum = readings_[reading].log_chance;
    sum = log_sum(sum, log_chance_of(trunk.parent, path));
  }
  open_.resize(first);
  return {is_done() ? best_first() : Suggestions()};
}

double HostRanking::log_chance_of(NodeId trunk, const OptionPath& path) {
  Tree& tree = scene_.workspace.tree;
  Head& head = scene_.workspace.head;
  // Before each token, and after the last.
  Wiped<NodeId> nodes{trunk};
  Wiped<double> so_far{0};
  for (const Token token : path.tokens) {
    Distribution& distribution = tree.distribution(nodes.back());
    const double all = head.scores(distribution).log_mass;
    const float logit = head.table().logit(distribution.state, token);
    // The normaliser is an estimate, which may have missed this token.
    so_far.push_back(so_far.back() + std::min<double>(logit, all) - all);
    nodes.push_back(*tree.child(nodes.back(), token));
  }
  const auto word_ends = [&](NodeId node) {
    return std::log(
        std::max<double>(head.scores(tree.distribution(node)).word_end_share, kLeastShare));
  };
  double total = std::log(path.weight) + so_far.back();
  if (path.rest) {
    Distribution& distribution = tree.distribution(nodes.back());
    total -= head.scores(distribution).log_mass;
    total += head.scores(distribution, *path.rest).log_mass;
  } else {
    total += word_ends(nodes.back());
  }
  if (!path.first_word) return total;

  const auto& [unit, typed_size, begin, end] = *path.first_word;
  const std::string_view before = paths_.typed().substr(0, paths_.typed().size() - typed_size);
  const Offers offers = Blend(scene_).offers_at(nodes[begin], before, unit);
  double offered = 0;
  for (const Offers::Offer& offer : offers.best) offered += offer.unit == unit ? offer.mass : 0;
  const double kept = std::log(offers.keep);
  if (!(offered > 0)) return total + kept;
  const double by_model = so_far[end] - so_far[begin] + word_ends(nodes[end]);
  return total + log_sum(kept, std::log(offered) - by_model);
}

// Without spaces no token shows that a word has ended, and a decoder may offer half of one. So such
// an option gives up only the chance of the longer options that start with it.
double HostRanking::exclusive_log_chance(size_t reading) const {
  const Reading& own = readings_[reading];
  if (!is_unspaced(character_before(own.text, own.text.size()).code)) return own.log_chance;
  double left = 1;
  const Reading* counted = nullptr;
  for (const Reading& other : std::span(readings_).subspan(reading + 1)) {
    if (!other.text.starts_with(own.text)) break;
    if (counted != nullptr && other.text.starts_with(counted->text)) continue;
    counted = &other;
    left -= std::exp(other.log_chance - own.log_chance);
  }
  return own.log_chance + std::log(std::max(left, kLeastShare));
}

Suggestions HostRanking::best_first() const {
  Wiped<std::pair<double, size_t>> costs;  // with the option's place, which settles a tie
  double all = kNever;
  for (size_t reading = 0; reading < readings_.size(); ++reading) {
    const double log_chance = exclusive_log_chance(reading);
    for (const size_t place : readings_[reading].places) {
      costs.emplace_back(-log_chance, place);
      all = log_sum(all, log_chance);
    }
  }
  std::ranges::sort(costs);
  const HostOptions& options = *scene_.query.options;
  Suggestions best;
  for (const auto& [cost, place] : costs) {
    best.push_back(make_suggestion(scene_.query.typed, options.texts[place], std::exp(-cost - all),
                                   scene_.dictionary()));
    best.back().replaced = options.replaced;
  }
  return best;
}

}  // namespace ec
