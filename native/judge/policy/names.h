// The people of the context, as a source of the search and as a limit on it.
//
// A model half copies a name, and signs with any. So each name has a chance of its own at the
// places where it belongs, and other names are refused there.
#pragma once

#include <string_view>

#include "judge/query/query.h"
#include "sources/profile/recall.h"

namespace ec {

// The names that may follow `before` and start with `begun`, which is the start of a unit.
Offers name_offers(const Query& query, std::string_view before, std::string_view begun);

// Whether the profile must stand back there, since it would make a recipient's name less likely.
bool awaits_recipient(const Query& query, std::string_view before, std::string_view begun);

// The name to greet, with its chance after a greeting; none if the context does not tell.
std::optional<Offers::Offer> greeted_name(const People& people);

// The members below judge the last word of `text`, which is typed text and a suggestion.

bool ends_in_known_name(const People& people, std::string_view text);
// As in "Hi Ana".
bool ends_in_greeted_name(const People& people, std::string_view text);
// As "Mary" is, where the context has only "Mary-Kate".
bool ends_inside_name(const People& people, std::string_view text);
// The wrong person for the place, a misspelt name, or a title that guesses a gender. `ends_line` is
// whether the model expects a line break next.
bool ends_in_wrong_name(const Query& query, std::string_view text, bool ends_line);

}  // namespace ec
