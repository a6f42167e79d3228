// Tells the slips in a writer's mail from their names and jargon.
#pragma once

#include <string_view>

#include "sources/lexicon/slips.h"
#include "sources/profile/ngrams.h"

namespace ec {

struct OwnSlips {
  const Lexicon& lexicon;
  const Keyboard& keyboard;
  const SlipCosts& costs;

  // Whether a learned word is one slip away from a common word, and nothing shows that it is meant.
  bool has(const Ngrams& ngrams, std::string_view word) const;
};

}  // namespace ec
