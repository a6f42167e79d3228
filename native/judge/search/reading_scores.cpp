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
  double chance = 1;  // at most this, unless it is read
  size_t tokens = 0;
  bool is_read = false;
};

// A word of the lexicon needs no node for its end: its share of its token says as much.
ByModel read_unit(Scene& scene, size_t cut, std::string_view between, std::string_view unit,
                  bool reads_end, std::vector<MissingNodes>& missing) {
  const auto before = tokens_of(scene, cut, between);
  auto all = tokens_of(scene, cut, Text(between).append(unit));
  if (!before || !all) return {};
  const Tokens own(std::ranges::mismatch(*all, *before).in1, all->end());
  if (own.empty()) return {0, 0, true};
  all->resize(all->size() - own.size());
  Tree& tree = scene.workspace.tree;
  Head& head = scene.workspace.head;
  MissingNodes way = find_settled(tree, scene.query.context->tokens, *all);
  ByModel read{1, own.size()};
  if (way.chain.empty() && way.parent == Tree::kRoot) return read;
  for (size_t at = 0; at < own.size(); ++at) {
    if (way.chain.empty())
      read.chance *= probability_of(head, tree.distribution(way.parent), own[at]);
    if (!reads_end && at + 1 == own.size()) break;
    way.chain.push_back(own[at]);
    way = tree.walk(way.parent, way.chain);
  }
  const Lexicon& lexicon = scene.model().lexicon;
  read.is_read = way.chain.empty();
  if (!read.is_read) {
    missing.push_back(std::move(way));
  } else if (reads_end) {
    read.chance *= head.scores(tree.distribution(way.parent)).word_end_share;
  } else if (const auto entry = own.size() == 1 ? lexicon.find(bare(unit)) : std::nullopt) {
    read.chance *= lexicon.share_of_token(scene.model().tokenizer.pieces()[own[0]], entry->form,
                                          entry->count, own[0]);
  }
  return read;
}

bool has_function_word(const Lexicon& lexicon, std::string_view text) {
  return std::ranges::any_of(find_words(text), [&](const Word& word) {
    const auto entry = lexicon.find(word.in(text));
    return entry && entry->count >= kFunctionWordCount;
  });
}

// The model has read "definately" and "alot", and gives them a word's chance. But it knows which
// spelling is the usual one. So what it gives to the other is the chance of that slip, and no sign
// of a new word. Returns whether the spelling of any reading allows that.
bool discount_misspelling(const Model& model, Readings& readings) {
  const SlipCosts& costs = model.manifest().fitted.slips;
  const auto unknown = std::ranges::find(readings, false, &Reading::is_known);
  if (unknown == readings.end()) return false;
  const Text typed = key_of(bare(unknown->unit));
  if (starts_with_capital(bare(unknown->unit)) &&
      (unknown->looks_like_name || typed.size() < kLongerThanNames))
    return false;
  bool may_apply = false;
  double& own = unknown->features.at(place_of_chance(*unknown));
  const double by_model = own;
  for (Reading& reading : readings) {
    if (!reading.is_known || reading.is_forbidden) continue;
    Text key = key_of(bare(reading.unit));
    const bool is_parted = std::erase(key, ' ') > 0;
    const double lead = reading.features[kOfKnown] - by_model;
    const bool is_spelled_so = is_parted
                                   ? key == typed && has_function_word(model.lexicon, reading.unit)
                                   : is_misspelling_of(key, typed);
    may_apply = may_apply || is_spelled_so;
    if (!is_spelled_so || !(lead > (is_parted ? kLeadOverCompound : 0))) continue;
    own = std::min(own, reading.features[kOfKnown] -
                            (is_parted ? costs.known_run_on : costs.known_misspelling));
    for (const size_t cost : {kCost, kCostWithTouches})
      reading.features.at(cost) =
          std::min(reading.features.at(cost), std::max(lead, costs.apostrophe));
  }
  return may_apply;
}

}  // namespace

bool read_all(Scene& scene, size_t cut, std::string_view between, Readings& readings,
              std::vector<MissingNodes>& missing) {
  const auto& weights = scene.model().manifest().fitted.readings;
  bool is_read = true;
  Wiped<double> spreads;  // how far each one's chance may lie under its feature, in nats
  for (Reading& reading : readings) {
    const std::string_view word = bare(reading.unit);
    double most = reading.apart, least = most;
    const auto read = [&](std::string_view unit, double weight) {
      const ByModel found = read_unit(scene, cut, between, unit, !reading.is_known, missing);
      is_read = is_read && found.is_read;
      most += weight * found.chance;
      if (found.is_read) least += weight * found.chance;
      return found.tokens;
    };
    const size_t tokens = read(reading.unit, 1);
    const Text lead = reading.unit.substr(0, reading.unit.size() - word.size());
    if (!reading.is_known && in_lower_case(word) == word)
      read(lead + capitalised(word), kNameWithoutCapital);
    // The model expects "minimize" of everybody, which says how likely "minimise" is.
    const Text other = reading.is_known ? counterpart_of(scene.model().lexicon, word) : Text();
    if (!other.empty()) read(lead + other, 1);
    const double log_chance = std::log(std::max(most, kLeastChance));
    reading.features.at(place_of_chance(reading)) = log_chance;
    reading.features[kUnknownTokens] = reading.is_known ? 0 : static_cast<double>(tokens);
    spreads.push_back(log_chance - std::log(std::max(least, kLeastChance)));
  }
  const bool is_open = discount_misspelling(scene.model(), readings) && !is_read;
  for (size_t at = 0; at < readings.size(); ++at) {
    Reading& reading = readings[at];
    const double score =
        std::inner_product(weights.begin(), weights.end(), reading.features.begin(), reading.prior);
    const double other = score - weights.at(place_of_chance(reading)) * spreads[at];
    reading.least_score = is_open ? -HUGE_VAL : std::min(score, other);
    reading.score = std::max(score, other);
  }
  return is_read;
}

}  // namespace ec
