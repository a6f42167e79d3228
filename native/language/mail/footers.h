// The stock text that a client, an employer or a list adds to a mail.
#pragma once

#include <string_view>

#include "language/mail/lines.h"

namespace ec::mail {

// "Sent from my iPhone".
bool is_client_line(std::string_view plain);
// Whether the paragraph at the start of `lines` is a legal disclaimer.
bool starts_disclaimer(Lines lines);
// Whether it is a notice that only ever ends a mail, such as how to leave a list.
bool starts_notice(Lines lines);

}  // namespace ec::mail
