// Secrets that are made of ordinary words, and that only their form gives away.
#pragma once

#include <string_view>

#include "base/text/words.h"
#include "base/wiped.h"

namespace ec::pii {

// A wallet's recovery words, and codes that are spelled out. The text is normalised.
Wiped<Word> find_secret_runs(std::string_view text);

}  // namespace ec::pii
