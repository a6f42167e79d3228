// What the words of a sentence say of secrets, by native/language/words/topics.txt.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/text/words.h"
#include "base/wiped.h"

namespace ec::pii {

struct Term {
  enum Role : uint8_t {
    kTopic,       // it names a credential, an address or a birth date
    kSpokenOf,    // a topic that may come without its value: "password", but not "I live"
    kMaybeTopic,  // it does so where a value is stated: "code", "key"
    kStates,      // "is"
    kPointsBack,  // "it", "the new one"
    kDomain,      // "com"
    kGoesTo,      // "send", "moved"
    kPlace,       // "House", "Close"
    kEveryday,    // anyone would guess it
  };

  Word place;
  unsigned roles = 0;

  bool is(Role role) const { return (roles & (1U << role)) != 0; }
};

// One for each word of a normalised text. The words of a listed phrase all have its roles.
Wiped<Term> read_terms(std::string_view text);

}  // namespace ec::pii
