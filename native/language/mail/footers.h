// The stock text that a client, an employer or a list adds to a mail.
#pragma once

#include <cstdint>
#include <string_view>

#include "language/mail/lines.h"

namespace ec::mail {

// "Sent from my iPhone".
bool is_client_line(std::string_view plain);

// A writer's own warning may have as many legal terms as a likely one.
enum class Disclaimer : uint8_t { kNone, kLikely, kSure };

// Whether the paragraph at the start of `lines` is a legal disclaimer.
Disclaimer disclaimer_at(Lines lines);
// Whether it could be a later paragraph of a footer.
bool is_small_print(Lines lines);
// Whether it is a notice that only ever ends a mail, such as how to leave a list.
bool starts_notice(Lines lines);

}  // namespace ec::mail
