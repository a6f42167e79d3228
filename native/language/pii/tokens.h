#pragma once

#include <string_view>

namespace ec::pii {

// Whether a run of characters between spaces is spelled as only a secret or a handle is:
// "Muffin77", "P@ssw!rd", "qzvthmkrwp", "@vespertilla", "///plinth.walrus.tangerine".
bool is_spelled_like_secret(std::string_view token);

}  // namespace ec::pii
