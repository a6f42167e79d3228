#pragma once

#include "judge/model.h"
#include "sources/place.h"
#include "sources/proposal.h"

namespace ec {

// Whether its last word would say what this mail speaks against, or decide for the writer: a habit
// against a fact, a name that was ruled out, cheer after bad news, a "not" that they have not
// begun.
bool changes_meaning(const Model& model, const Place& place, const Proposal& proposal);

}  // namespace ec
