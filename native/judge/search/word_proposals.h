// Whole words for a keyboard's bar, where the bundle has a lexicon.
#pragma once

#include "judge/search/scene.h"

namespace ec {

Found propose_words(Scene& scene);

}  // namespace ec
