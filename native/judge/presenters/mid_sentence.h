#pragma once

#include "judge/judge.h"

namespace ec {

// Whether words follow the cursor on its line.
bool is_mid_sentence(const Query& query);

// Of the starts of the suggestion that the text behind the cursor can follow, the one that makes
// the whole sentence likeliest; none if no start fits. Whether a start fits depends on no later
// piece. As Judge::run(), it may name missing nodes first.
Outcome cut_to_fit(const Scene& scene, const Suggestion& suggestion);

}  // namespace ec
