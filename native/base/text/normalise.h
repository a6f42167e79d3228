#pragma once

#include <cstddef>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// One spelling for any bytes: valid UTF-8 in NFC, with LF line ends, plain spaces for no-break
// ones, and no invisible characters.
Text normalise(std::string_view text);

// The first or last `size` bytes of normalise(text), at a cost that does not grow with the text.
// They may be fewer where more than nine tenths of the text vanish in normalising.
Text normalise_head(std::string_view text, size_t size);
Text normalise_tail(std::string_view text, size_t size);

// Lower case with straight apostrophes, for comparing words.
Text fold_case(std::string_view text);

}  // namespace ec
