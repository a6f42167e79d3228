// A pass waits for memory, so a few more rows cost little. They go to the nodes that the writer is
// likeliest to reach, and spare later keys their passes. More nodes cannot change an answer.
#pragma once

#include <span>
#include <vector>

#include "judge/search/scene.h"

namespace ec {

// Adds the nodes of the tokens that the writer may be typing, as far as the tree tells. `chance` is
// that of the scene's text.
void add_likely_tokens(Scene& scene, double chance, std::vector<MissingNodes>& likely);

// Adds to `missing` those of the alternatives, and of the guesses at what follows both, whose
// chance is more than `row_cost`, a row's share of a pass.
void fill_spare_rows(Workspace& workspace, double row_cost, std::vector<MissingNodes>& missing,
                     std::span<const MissingNodes> alternatives);

}  // namespace ec
