// Brings what an earlier version has stored up to today's format and rules. The result depends only
// on the records, so processes that migrate a profile side by side agree.
#pragma once

#include <optional>

#include "sources/profile/contents.h"

namespace ec {

// Both throw JournalFault. The records of memory.forgotten:
OldChecks old_checks_from(const Wiped<Text>& records);
// Those of memory.log:
Contents from_format_1(const Wiped<Text>& records, const std::optional<OldChecks>& checks);

void scrub_again(Contents& contents);

}  // namespace ec
