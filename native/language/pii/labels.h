// The word before a number that says it is no secret: "order #", "invoice no.", "version".
#pragma once

#include <cstddef>
#include <cstdint>

#include "language/pii/text.h"

namespace ec::pii {

enum class Label : uint8_t {
  kNone,
  kPlace,      // "room", "error": harmless, unless its sentence is about a secret
  kReference,  // "order", "invoice", "ticket"
  kVersion,
};

// Of the token that starts at `at`.
Label label_before(const PlainText& text, size_t at);

}  // namespace ec::pii
