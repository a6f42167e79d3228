#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// Where the writer's own text starts in a reply that is typed below its quote: after the
// attribution, the quoted lines and the blank lines under them. It is the text's size if nothing
// is typed there yet, and 0 if the text is no such reply. A long text may be only the field's end.
size_t own_text_start(std::string_view typed);

struct OwnText {
  Text before;
  Text after;
};

// The writer's own words on both sides of the cursor in a whole mail, normalised. None if the
// cursor is in a quote, in the line that introduces it, or in the signature.
std::optional<OwnText> own_text_around(std::string_view before, std::string_view after,
                                       std::string_view sender);

}  // namespace ec
