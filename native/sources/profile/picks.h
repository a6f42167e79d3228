// The words that the writer has taken from a bar, or has kept against a correction.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"
#include "sources/offers.h"
#include "sources/profile/mail.h"

namespace ec {

// Only the newest count, which bounds the time of a lookup.
constexpr size_t kMostPicks = 1000;
constexpr size_t kMostUndoneWords = 500;
constexpr size_t kLongestPick = 64;  // bytes

struct Pick {
  Text lead;  // the last units of its sentence before it, in lower case
  Text word;
  Addressees addressees = {};  // of the draft in which it was picked
  uint64_t id = 0;
  Date date = 0;
  bool operator==(const Pick&) const = default;
};
using Picks = Wiped<Pick>;  // oldest first

struct UndoneWord {
  Text word;
  uint64_t id = 0;
  Date date = 0;
  bool operator==(const UndoneWord&) const = default;
};
using UndoneWords = Wiped<UndoneWord>;  // oldest first

// Of a pick that follows this start of a sentence.
Text lead_of(std::string_view sentence);
Text text_of(const Pick& pick);

// Whether today's rules keep what was stored under others.
bool may_keep(const Pick& pick);
bool may_keep(const UndoneWord& undone);

// Returns how many have gone.
template <class Record>
size_t keep_last(Wiped<Record>& records, size_t most) {
  const size_t count = records.size() - std::min(records.size(), most);
  records.erase(records.begin(), records.begin() + static_cast<std::ptrdiff_t>(count));
  return count;
}

// The picked words that may follow `before` and start with `begun`, which is the start of a unit.
Offers pick_offers(const Picks& picks, std::string_view before, std::string_view begun);

}  // namespace ec
