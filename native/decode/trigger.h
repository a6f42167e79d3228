// Turns what the search knows of a suggestion into the chance that it is right.
#pragma once

#include <array>
#include <string_view>

#include "bundle/manifest.h"
#include "decode/context.h"

namespace ec {

// What the model thinks of a suggestion.
struct Odds {
  double probability;  // of its tokens given the fragment, and of the last word ending there
  double word_ends;    // that last factor alone
  double margin;       // the least lead, in nats, of any of its tokens over a rival
  double fragment;     // the probability of the fragment
};

// docs/quality.md lists them. Bundles hold weights by position, so new ones go last.
using Features = std::array<double, kTriggerFeatures>;

// `typed` is the window's worth of text before the cursor.
Features features_of(const Odds& odds, const Context& context, std::string_view typed,
                     std::string_view text);

double confidence_of(const Trigger& trigger, const Odds& odds, const Features& features);

// The least probability of a first word that is worth a pass.
double least_probability(const Trigger& trigger, double threshold);

// In keys: what taking it saves, less what a wrong one costs.
double expected_saving(const Trigger& trigger, double confidence, size_t characters);

}  // namespace ec
