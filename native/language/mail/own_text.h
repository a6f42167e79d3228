#pragma once

#include <cstddef>
#include <string_view>

namespace ec {

// Where the writer's own text starts in a reply that is typed below its quote: after the
// attribution, the quoted lines and the blank lines under them. It is the text's size if nothing
// is typed there yet, and 0 if the text is no such reply. A long text may be only the field's end.
size_t own_text_start(std::string_view typed);

}  // namespace ec
