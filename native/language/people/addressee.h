// Who a mail is for, in a form that tells people apart and does not spell them.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// Hashes, each 0 where the header has no such part. Profiles store them, so they must not change.
struct Addressee {
  uint64_t address = 0;  // in any case
  uint64_t name = 0;     // in any case, and with or without accents
  auto operator<=>(const Addressee&) const = default;
};
using Addressees = Wiped<Addressee>;  // sorted, each once
void put_in_order(Addressees& all);

// Of a header as the host gave it, in any spelling.
Addressees addressees_of(std::string_view recipients);

// By their addresses where both have one, and otherwise by their names.
bool is_same_addressee(const Addressee& one, const Addressee& other);
bool is_among(const Addressee& one, const Addressees& all);

}  // namespace ec
