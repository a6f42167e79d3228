// Whole words for a keyboard's bar and corrections, where the bundle has a lexicon.
#pragma once

#include "judge/search/scene.h"

namespace ec {

Found propose_words(Scene& scene);
// For the word that ends the typed text.
Found propose_correction(Scene& scene);

}  // namespace ec
