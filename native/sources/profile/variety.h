// Whether a writer spells as the Americans or as the British do.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string_view>

#include "sources/lexicon/lexicon.h"

namespace ec {

// The word in the other variety, in the same case. Empty if both write it alike, or if the other
// has another word for it, as for "mom".
Text counterpart_of(const Lexicon& lexicon, std::string_view word);

// The words of some text that tell. Each counts once: a single word says little, and a spelling
// that rested on it would give it away.
struct VarietyCounts {
  std::ptrdiff_t american = 0;
  std::ptrdiff_t british = 0;
  std::map<uint64_t, std::ptrdiff_t> uses = {};  // by the hash of each word

  // With a `sign` of -1, it takes them away again.
  void add(const Lexicon& lexicon, std::string_view text, int sign = 1);
  // The one that has at least so many words, and over twice as many as the other.
  Variety leader(std::ptrdiff_t least) const;
};

}  // namespace ec
