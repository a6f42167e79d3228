#include "judge/search/reading_scores.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "base/text/casing.h"
#include "base/text/units.h"
#include "base/text/words.h"
#include "sources/lexicon/word_shapes.h"
#include "sources/profile/variety.h"

namespace ec {
namespace {

constexpr double kNameWithoutCapital = 0.1, kLeastChance = 1e-25;
// In nats. Below this, the model knows a compound both as one word and as two.
constexpr double kLeadOverCompound = 2;
constexpr double kFunctionWordCount = 3500;
constexpr size_t kLongerThanNames = 7;

size_t place_of_chance(const Reading& reading) {
  return reading.is_known                          ? kOfKnown
         : starts_with_capital(bare(reading.unit)) ? kOfUnknownName
                                                   : kOfUnknown;
}

struct ByModel {
  double chance = 0;
  size_t tokens = 0;
};

// None if nodes are missing. A word of the lexicon needs no node for its end: its share of its
// token says as much.
std::optional<ByModel> read_unit(Scene& scene, size_t cut, std::string_view between,
                                 std::string_view unit, bool reads_end,
                                 std::vector<MissingNodes>& missing) {
  const auto before = tokens_of(scene, cut, between);
  auto all = tokens_of(scene, cut, Text(between).append(unit));
  if (!before || !all) return std::nullopt;
  const Tokens own(std::ranges::mismatch(*all, *before).in1, all->end());
  if (own.empty()) return ByModel{};
  Tree& tree = scene.workspace.tree;
  if (!reads_end) all->pop_back();
  if (MissingNodes way = find_settled(tree, scene.query.context->tokens, *all);
      !way.chain.empty()) {
    missing.push_back(std::move(way));
    return std::nullopt;
  }
  all->resize(all->size() + (reads_end ? 0 : 1) - own.size());
  NodeId node = find_settled(tree, scene.query.context->tokens, *all).parent;
  if (node == Tree::kRoot) return std::nullopt;
  double chance = 1;
  for (size_t at = 0; at < own.size(); ++at) {
    chance *= probability_of(scene.workspace.head, tree.distribution(node), own[at]);
    if (reads_end || at + 1 < own.size()) node = *tree.child(node, own[at]);
  }
  const Lexicon& lexicon = scene.model().lexicon;
  if (reads_end) {
    chance *= scene.workspace.head.scores(tree.distribution(node)).word_end_share;
  } else if (const auto entry = own.size() == 1 ? lexicon.find(bare(unit)) : std::nullopt) {
    chance *= lexicon.share_of_token(scene.model().tokenizer.pieces()[own[0]], entry->form,
                                     entry->count, own[0]);
  }
  return ByModel{chance, own.size()};
}

bool has_function_word(const Lexicon& lexicon, std::string_view text) {
  return std::ranges::any_of(find_words(text), [&](const Word& word) {
    const auto entry = lexicon.find(word.in(text));
    return entry && entry->count >= kFunctionWordCount;
  });
}

// The model has read "definately" and "alot", and gives them a word's chance. But it knows which
// spelling is the usual one. So what it gives to the other is the chance of that slip, and no sign
// of a new word.
void discount_misspelling(const Model& model, Readings& readings) {
  const SlipCosts& costs = model.manifest().fitted.slips;
  const auto unknown = std::ranges::find(readings, false, &Reading::is_known);
  if (unknown == readings.end()) return;
  const Text typed = key_of(bare(unknown->unit));
  if (starts_with_capital(bare(unknown->unit)) &&
      (unknown->looks_like_name || typed.size() < kLongerThanNames))
    return;
  double& own = unknown->features.at(place_of_chance(*unknown));
  const double by_model = own;
  for (Reading& reading : readings) {
    if (!reading.is_known || reading.is_forbidden) continue;
    Text key = key_of(bare(reading.unit));
    const bool is_parted = std::erase(key, ' ') > 0;
    const double lead = reading.features[kOfKnown] - by_model;
    const bool is_known_slip = is_parted ? key == typed && lead > kLeadOverCompound &&
                                               has_function_word(model.lexicon, reading.unit)
                                         : lead > 0 && is_misspelling_of(key, typed);
    if (!is_known_slip) continue;
    own = std::min(own, reading.features[kOfKnown] -
                            (is_parted ? costs.known_run_on : costs.known_misspelling));
    for (const size_t cost : {kCost, kCostWithTouches})
      reading.features.at(cost) =
          std::min(reading.features.at(cost), std::max(lead, costs.apostrophe));
  }
}

}  // namespace

bool read_all(Scene& scene, size_t cut, std::string_view between, Readings& readings,
              std::vector<MissingNodes>& missing) {
  const auto& weights = scene.model().manifest().fitted.readings;
  bool is_read = true;
  for (Reading& reading : readings) {
    const std::string_view word = bare(reading.unit);
    const auto read = [&](std::string_view unit) {
      const auto found = read_unit(scene, cut, between, unit, !reading.is_known, missing);
      is_read = is_read && found;
      return found.value_or(ByModel{});
    };
    const ByModel by_model = read(reading.unit);
    double chance = by_model.chance + reading.apart;
    const Text lead = reading.unit.substr(0, reading.unit.size() - word.size());
    if (!reading.is_known && in_lower_case(word) == word)
      chance += kNameWithoutCapital * read(lead + capitalised(word)).chance;
    // The model expects "minimize" of everybody, which says how likely "minimise" is.
    const Text other = reading.is_known ? counterpart_of(scene.model().lexicon, word) : Text();
    if (!other.empty()) chance += read(lead + other).chance;
    auto& features = reading.features;
    features.at(place_of_chance(reading)) = std::log(std::max(chance, kLeastChance));
    features[kUnknownTokens] = reading.is_known ? 0 : static_cast<double>(by_model.tokens);
  }
  discount_misspelling(scene.model(), readings);
  for (Reading& reading : readings) {
    reading.score =
        std::inner_product(weights.begin(), weights.end(), reading.features.begin(), reading.prior);
  }
  return is_read;
}

}  // namespace ec
