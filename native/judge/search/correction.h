#pragma once

#include <optional>

#include "judge/search/readings.h"

namespace ec {

// The readings of the word that ends the typed text, not read yet. None where nothing is corrected,
// or if nodes are missing.
std::optional<Readings> readings_at_cursor(Scene& scene, std::vector<MissingNodes>& missing,
                                           bool hides_word = false);

// For that word and, where the query's presses allow it, for the one before.
Found propose_correction(Scene& scene);

}  // namespace ec
