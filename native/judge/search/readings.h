// What the writer may have meant by one word: the word as it was typed, or another.
#pragma once

#include <string_view>

#include "judge/search/reading_features.h"

namespace ec {

struct Scope {
  // In nats: how far behind the typed word another may seem, as far as can be told with no pass.
  double lead;
  bool has_next_word = false;
  bool hides_word = false;  // a calibration judges the typed word as if the lexicon lacked it
  Text spaced = {};         // for `find_joined`
  bool operator==(const Scope&) const = default;
};

// Of the word at the place, which ends the scene's typed text. The first is that word as it was
// typed, and it is the only one if no other comes near.
Readings find_readings(Scene& scene, const WordPlace& place, const Keying& keying,
                       const Scope& scope);

// The single words that two may have been meant as. The place has their letters without the space.
Readings find_joined(Scene& scene, const WordPlace& place, std::string_view spaced,
                     const Keying& keying);

}  // namespace ec
