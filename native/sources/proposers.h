// The sources that need no search of their own. Each is one file, proposers/NAME.cpp, which defines
//
//     void propose_NAME(const Place& place, Proposals& proposals);
//
// The build finds it. A source checks nothing of the policy, and need not know the others.
#pragma once

#include "sources/place.h"
#include "sources/proposal.h"

namespace ec {

Proposals propose_all(const Place& place);

}  // namespace ec
