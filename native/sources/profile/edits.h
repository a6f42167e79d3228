// The changes that a writer can make to what a profile holds. They touch no file.
#pragma once

#include <cstddef>
#include <string_view>

#include "sources/profile/contents.h"
#include "sources/profile/eraser.h"

namespace ec {

struct Arrivals {
  Mails records;     // the new mails, and the stored ones of which more is known now
  size_t count = 0;  // of the new
};
// What to store of these, which were just scrubbed.
Arrivals arrivals_among(const Mails& mails, const Contents& contents);

// These two return whether anything has changed.
bool add_entry(Contents& contents, OwnEntry entry);
bool remove_entry(Contents& contents, std::string_view text);

Counts forget_in(Contents& contents, const Eraser& eraser);

// It keeps the newest mail for which there is room.
Counts merge_into(Contents& contents, const Contents& other, uint64_t room);

}  // namespace ec
