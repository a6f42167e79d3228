// Who is who in a draft's context.
#pragma once

#include <string_view>

#include "base/wiped.h"
#include "language/people/person.h"

namespace ec {

struct People {
  Wiped<Person> recipients;
  Person writer;  // as the host gave it, or else as the mail being answered greets them
  bool is_writer_guessed = false;
  // False where the mail being answered opens with a greeting of another language.
  bool is_greeted_in_english = true;
  // Of the mail being answered. It may open with a bare name, or with any other word.
  Text previous_greeting;  // only an English one
  Text previous_opening;
  Text previous_signature;

  bool is_recipient(std::string_view word) const;
  bool operator==(const People&) const = default;
};

// All three are normalised. `to` and `sender` are address headers, or only their names.
People read_people(std::string_view to, std::string_view sender, std::string_view previous);

}  // namespace ec
