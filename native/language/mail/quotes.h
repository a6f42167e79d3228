#pragma once

#include "base/wiped.h"
#include "language/mail/lines.h"
#include "language/mail/parts.h"

namespace ec::mail {

struct Quoting {
  Wiped<Wiped<Line>> own;  // the stretches above, between and below the quotes
  Wiped<Line> quoted;      // with one level of marks taken off
};

// Answers may stand above, below and between the quotes. What introduces a quote is in neither
// part.
Quoting split_quotes(Lines lines, Doubt doubt);

}  // namespace ec::mail
