#pragma once

#include "judge/search/scene.h"

namespace ec {

// The likely next words or marks, by a beam search over the model's tokens. The profile and the
// names of the context are mixed in as it goes.
Found propose_by_model(Scene& scene);

}  // namespace ec
