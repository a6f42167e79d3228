// Ranks the entries of a phrase set that start with what is typed.
//
// As a constraint of the beam search, a token is allowed only if the trie goes on with its bytes,
// and the allowed tokens share all of their parent's probability. A path with one entry below it
// needs no more passes, so an entry's length does not count against it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "judge/search/scene.h"

namespace ec {

struct Ranking {
  struct Entry {
    Text rest;  // beyond the cursor; empty where the entry is typed in full
    double probability;
  };
  Wiped<Entry> entries;               // likeliest first
  std::vector<MissingNodes> missing;  // if there are any, the entries are not known yet
};

// `begun` is the typed start of the entries, and leads to `node`. Entries less likely than `least`
// may be left out. With a `least` of 0, there are as many as the search wants if the set has them.
Ranking rank_entries(Scene& scene, std::string_view begun, const ByteTrie::Node& node,
                     double least);

}  // namespace ec
