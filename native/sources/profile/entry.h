#pragma once

#include "base/wiped.h"

namespace ec {

// A word of the writer's own dictionary, or a snippet. It is stored as it was given.
struct OwnEntry {
  Text text;
  Text shortcut;  // empty if it has none
  bool operator==(const OwnEntry&) const = default;
};
using OwnEntries = Wiped<OwnEntry>;  // oldest first

}  // namespace ec
