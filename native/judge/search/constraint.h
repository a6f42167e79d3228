// Which tokens a phrase set allows next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/text/tokenizer.h"
#include "base/trie/byte_trie.h"
#include "engine/model/head.h"

namespace ec {

struct Allowed {
  struct Move {
    Token token;
    ByteTrie::Node node;  // in the phrases, after it
    double share = 0;     // of the model's chance, once it is weighed
  };
  Wiped<Move> moves;
  bool is_complete = true;
};

// A search is run again after each pass, and keeps these so as not to walk the same rows again.
struct WeighedMoves {
  struct Place {
    uint64_t state;  // a hash: the tree may give a node's number to another between two runs
    ByteTrie::Node prefix;
    ByteTrie::Node node;
    bool operator==(const Place&) const = default;
  };
  Place place;
  Allowed allowed;
};

// The tokens below `prefix`, which is `typed_size` bytes long, whose other bytes lead on from
// `node`. The work is bounded whatever the set's size: where it branches too widely, the result is
// the shortest tokens and those of `likely`.
Allowed allowed_tokens(const Tokenizer& tokenizer, const ByteTrie& prefixes,
                       const ByteTrie::Node& prefix, size_t typed_size, const ByteTrie& phrases,
                       const ByteTrie::Node& node, std::span<const Scores::Top> likely);

}  // namespace ec
