#pragma once

#include <span>
#include <string_view>

#include "language/mail/lines.h"
#include "language/mail/parts.h"

namespace ec::mail {

// The body and the signature of the stretches between a mail's quotes. A signature ends with its
// stretch, since answers may follow. `sender` is normalised.
MailParts split_signature(std::span<const Wiped<Line>> stretches, std::string_view sender,
                          Doubt doubt);

}  // namespace ec::mail
