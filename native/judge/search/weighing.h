// Asks the model what it thinks of text that another source has proposed.
#pragma once

#include <cstddef>

#include "judge/search/scene.h"

namespace ec {

// Bayes' rule between a source and the model, which often expects the same letters anyway. The
// source gave what starts with the last `begun` typed bytes this chance, before they were typed.
// The scene must be healed.
double chance_once_begun(Scene& scene, size_t begun, double chance);

// What the sources of sources/proposers.h propose, each with its chance at the cursor.
Found propose_and_weigh(Scene& scene);

}  // namespace ec
