#pragma once

#include <string_view>

#include "language/mail/lines.h"
#include "language/mail/parts.h"

namespace ec::mail {

// The body and the signature of lines that quote nothing. `sender` is normalised.
MailParts split_signature(Lines lines, std::string_view sender, Doubt doubt);

}  // namespace ec::mail
