// Words that were typed as one, since the space bar was missed or a letter was hit in its place.
#pragma once

#include <cstdint>

#include "sources/lexicon/slips.h"

namespace ec {

struct RunOn {
  Wiped<uint32_t> words;  // entries of the lexicon
  double cost;
  double rank;  // the logarithm of their chance by their counts alone, less the cost
};

// The best few that cost at most `most`, best first. Each has two words or more.
Wiped<RunOn> find_run_ons(const Lexicon& lexicon, const Keying& keying, const SlipCosts& costs,
                          double most);

}  // namespace ec
