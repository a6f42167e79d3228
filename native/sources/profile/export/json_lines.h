// A profile as a file that a person can read and keep.
#pragma once

#include <string_view>

#include "sources/profile/contents.h"
#include "sources/profile/feedback.h"

namespace ec {

struct Export {
  Contents contents;
  Feedback feedback;
};

Text to_json_lines(const Export& all);
// Text that today's rules have not scrubbed passes them here. It refuses a damaged export.
Export from_json_lines(std::string_view bytes);

}  // namespace ec
