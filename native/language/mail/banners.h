// What stands above the sender's first words.
#pragma once

#include <string_view>

namespace ec {

// The text from the sender's first words on: without a gateway's warning that the mail comes from
// outside, and without header lines that were pasted with it. Any bytes may be passed.
std::string_view without_banner(std::string_view text);

namespace mail {

// The same for the warning alone.
std::string_view without_warning(std::string_view text);

}  // namespace mail
}  // namespace ec
