#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/wiped.h"
#include "sources/profile/date.h"

namespace ec {

constexpr size_t kLongestOwnEntry = size_t{16} << 10U;  // bytes
constexpr size_t kLongestShortcut = 32;                 // characters

// A word of the writer's own dictionary, or a snippet. It is stored as it was given, but for its
// line ends.
struct OwnEntry {
  Text text;
  Text shortcut;  // empty if it has none
  uint64_t id = 0;
  Date date = 0;  // of its last change
  bool operator==(const OwnEntry&) const = default;
};
using OwnEntries = Wiped<OwnEntry>;  // oldest first

// With no id yet. It refuses what cannot be an entry.
OwnEntry own_entry(std::string_view text, std::optional<std::string_view> shortcut);

// The same for two spellings of one text.
uint64_t key_of_entry(std::string_view text);

// Leaves each text once, as its newest copy has it, and each shortcut to the newest that has it.
// It refuses more than a profile holds.
void settle_entries(OwnEntries& entries);

}  // namespace ec
