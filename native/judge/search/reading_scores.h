// The model reads each reading over all its tokens, and fitted weights make one score of all that
// is known of it.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "judge/search/reading_features.h"

namespace ec {

// Sets their scores for the place after `between`, which stands for the last `cut` typed bytes.
// False if nodes are missing, or if the model's window does not reach back so far. The scores are
// then bounds. Where there are none, every reading's least score is minus infinity.
bool read_all(Scene& scene, size_t cut, std::string_view between, Readings& readings,
              std::vector<MissingNodes>& missing);

}  // namespace ec
