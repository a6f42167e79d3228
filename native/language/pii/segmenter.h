#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec::pii {

// The sentences of a normalised text, trimmed. A line that stands alone, as in a list or a table,
// is one too. In doubt two are taken for one, since a secret must stay with the word that names it.
Wiped<std::string_view> sentences_of(std::string_view text);

}  // namespace ec::pii
