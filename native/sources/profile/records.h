// The records of memory.log in format 2.
#pragma once

#include "sources/profile/contents.h"

namespace ec {

Wiped<Text> to_records(const Contents& contents);
// Throws JournalFault.
Contents from_records(const Wiped<Text>& records);

}  // namespace ec
