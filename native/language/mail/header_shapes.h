// Tells a mail's header from a journey, an agenda, an invoice or a list of contacts.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/wiped.h"
#include "language/mail/fields.h"
#include "language/mail/parts.h"

namespace ec::mail {

// What stands above a run of fields.
enum class Above : uint8_t {
  kText,
  kColon,  // as writers announce a list of their own
  kRule,   // or a title between dashes
  kKnownTitle,
  kStamp,  // a name and a time without labels
};

struct Block {
  Wiped<const Field*> fields;
  Above above;
  size_t end;  // the line after it
};

bool is_header(const Block& block, Doubt doubt);

}  // namespace ec::mail
