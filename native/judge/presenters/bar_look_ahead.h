#pragma once

#include <vector>

#include "judge/judge.h"

namespace ec {

// The nodes that the next key will most likely need, after the bar that this judge has filled.
std::vector<MissingNodes> missing_for_next_word(Judge& judge);

}  // namespace ec
