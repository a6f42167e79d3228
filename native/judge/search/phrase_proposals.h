#pragma once

#include "judge/search/scene.h"

namespace ec {

// The entries of the query's phrase set that go on from the typed text: from all of it in a closed
// list, and from any word of its line in a glossary.
Found propose_entries(Scene& scene);

}  // namespace ec
