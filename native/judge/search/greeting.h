#pragma once

#include "judge/search/search.h"

namespace ec {

// The greeting for an empty draft: the writer's usual one, else the one that the thread or the
// model suggests. As Search::run(), it may name missing nodes first.
//
// No one greeting is likely to be the writer's to the letter, but most who greet would take it. So
// by default it is gated on the chance of any greeting, and its confidence stays the true one.
Outcome greet(Workspace& workspace, Search& search);

}  // namespace ec
