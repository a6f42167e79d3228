#include "sources/proposers.h"

namespace ec {

#define EC_PROPOSER(name) void propose_##name(const Place& place, Proposals& proposals);
#include "proposers.inc"
#undef EC_PROPOSER

Proposals propose_all(const Place& place) {
  Proposals proposals;
#define EC_PROPOSER(name) propose_##name(place, proposals);
#include "proposers.inc"
#undef EC_PROPOSER
  return proposals;
}

}  // namespace ec
