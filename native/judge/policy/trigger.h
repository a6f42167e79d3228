// Turns what the search knows of a suggestion into the chance that it is right.
#pragma once

#include <array>
#include <string_view>

#include "engine/bundle/manifest.h"
#include "judge/policy/language.h"
#include "judge/policy/stock.h"
#include "judge/query/query.h"
#include "judge/query/suggestion.h"

namespace ec {

// However open the gate, a suggestion is not made longer once it is less likely than this.
constexpr double kWorthExtending = 0.25;

// What the model thinks of a suggestion.
struct Odds {
  double probability;  // of its tokens given the fragment, and of the last word ending there
  double word_ends;    // that last factor alone
  double margin;       // the least lead, in nats, of any of its tokens over a rival
  double fragment;     // the probability of the fragment
  double plain;        // what `probability` would be with no memory
};

// What the sources besides the model say of it.
struct Support {
  StockFit stock;
  bool is_name;  // its last word is the name of somebody in the context
};

// docs/internals/trigger.md lists them. Bundles hold weights by position, so new ones go last.
using Features = std::array<double, kTriggerFeatures>;

// `typed` is the window's worth of text before the cursor.
Features features_of(const Odds& odds, const Support& support, const Context& context,
                     std::string_view typed, std::string_view text);

double confidence_of(const Trigger& trigger, const Odds& odds, const Features& features);

// What the writer's memory says of it. The bundle's trigger was fitted with none, so these correct
// its confidence.
using MemoryFeatures = std::array<double, std::tuple_size_v<MemoryCorrection>>;
MemoryFeatures memory_features_of(const Odds& odds, double confidence, const Memory& memory,
                                  std::string_view typed, std::string_view text);
double corrected(double confidence, const MemoryFeatures& memory_features,
                 const MemoryCorrection& weights);

// How sure a suggestion must be to be shown.
//
// Holding back a long one costs about a key, since it can be shown after the next letter. One of
// `min_chars` cannot, so the bundle's threshold is lower for it. A host's threshold is for all.
// Of a phrase, it judges the first word.
class Gate {
 public:
  // The language must outlive it.
  Gate(const Manifest& manifest, const Language& language, const Query& query);

  double threshold() const { return threshold_; }
  bool is_too_short(std::string_view text) const { return language_.length_of(text) < min_chars_; }
  double least_confidence(std::string_view text) const;
  // A path with this text is dropped below this probability. Text that is shorter than `min_chars`
  // is held to the full threshold, since it will most likely grow past that length.
  double least_probability(std::string_view text) const;
  // Of any text.
  double least_probability() const;

 private:
  const Language& language_;
  double threshold_;
  double last_chance_;
  double search_margin_;
  size_t min_chars_;
  bool is_phrase_;
};

// For each first word, the suggestion that saves most keys on average, or failing that the
// likeliest. The surest `count` of those, surest first.
Suggestions best_of(Suggestions all, const Trigger& trigger, const Language& language,
                    size_t count);

}  // namespace ec
