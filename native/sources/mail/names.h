// The people of the context, as words that the search mixes with the model's.
//
// A model half copies a name, and signs with any. So each name has a chance of its own at the
// places where it belongs.
#pragma once

#include <string_view>

#include "sources/offers.h"
#include "sources/place.h"

namespace ec {

// The names that may follow `before` and start with `begun`, which is the start of a unit.
Offers name_offers(const Place& place, std::string_view before, std::string_view begun);

// Whether the profile must stand back there, since it would make a recipient's name less likely.
bool awaits_recipient(const Place& place, std::string_view before, std::string_view begun);

// The name that may follow this greeting with no title; empty if the person needs their title.
std::string_view informal_name(const Person& person, std::string_view greeting);

// The last word of `text`, with the parts before its hyphens, and a last hyphen.
std::string_view last_name_of(std::string_view text);
// The same, but a space may follow it.
std::string_view word_before(std::string_view before);

bool ends_in_known_name(const People& people, std::string_view text);
// As "Mary" does, where the context has only "Mary-Kate".
bool ends_inside_name(const People& people, std::string_view text);

}  // namespace ec
