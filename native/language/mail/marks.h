// The ">" or "|" before a quoted line.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/wiped.h"
#include "language/mail/lines.h"
#include "language/mail/parts.h"

namespace ec::mail {

// By line.
struct Marks {
  Wiped<uint8_t> is_quote;
  Wiped<uint8_t> quote_follows;  // the next text under it is a quote
};

Marks find_marks(Lines lines, Doubt doubt);
// GroupWise puts ">>> Ann 5/3/24 9:15 AM >>>" above an old mail that it does not mark.
bool is_between_arrows(std::string_view plain);
std::string_view without_mark(std::string_view spelled);

}  // namespace ec::mail
