// The words that the writer has taken from a bar.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/wiped.h"
#include "sources/offers.h"
#include "sources/profile/mail.h"

namespace ec {

// Only the newest count, which bounds the time of a lookup.
constexpr size_t kMostPicks = 1000;

struct Pick {
  Text lead;  // the last units of its sentence before it, in lower case
  Text word;
  Addressees addressees = {};  // of the draft in which it was picked
};
using Picks = Wiped<Pick>;  // oldest first

// `word` was put after `before`. None where a mail would not keep it, or a part of its sentence.
std::optional<Pick> scrub_pick(std::string_view before, std::string_view word);

// The picked words that may follow `before` and start with `begun`, which is the start of a unit.
Offers pick_offers(const Picks& picks, std::string_view before, std::string_view begun);

// In the log a pick has the form of a mail, so that every version can open it.
Mail as_mail(const Pick& pick);
std::optional<Pick> as_pick(const Mail& mail);

}  // namespace ec
