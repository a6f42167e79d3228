// The writer's own words that some strokes may be a slip for.
#pragma once

#include "sources/lexicon/slips.h"
#include "sources/profile/ngrams.h"

namespace ec {

struct NearWord {
  Text word;  // as the writer spells it
  double cost;
};

// All that cost more than nothing and at most `most`, if the audience allows them and two mails
// have them.
Wiped<NearWord> find_near_words(const Ngrams& ngrams, const Slips& slips, double most);

}  // namespace ec
