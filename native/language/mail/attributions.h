// Lines such as "On 3 May 2024, Ann wrote:", in any language and however they are wrapped.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "language/mail/lines.h"
#include "language/mail/parts.h"

namespace ec::mail {

// How many lines the attribution at the start of `lines` has; 0 if none is there.
// `quote_follows` tells for each line whether the next text under it is marked as a quote.
size_t attribution_size(Lines lines, std::span<const uint8_t> quote_follows, Doubt doubt);

}  // namespace ec::mail
