// Who is who in a draft's context.
#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

struct Person {
  Wiped<Text> names;  // the given name first, without titles and initials
  Text title;         // such as "Ms", where the host gave one

  bool has_name(std::string_view word) const;
  // None where only a family name is known, as in "Dr. Park".
  std::string_view given_name() const;
  bool operator==(const Person&) const = default;
};

struct People {
  Wiped<Person> recipients;
  Person writer;  // as the host gave it, or else as the mail being answered greets them
  bool is_writer_guessed = false;
  // Of the mail being answered. It may open with a bare name, or with any other word.
  Text previous_greeting;
  Text previous_opening;
  Text previous_signature;

  bool is_recipient(std::string_view word) const;
  bool operator==(const People&) const = default;
};

// All three are normalised, and `to` and `sender` are as names_of() gives them.
People read_people(std::string_view to, std::string_view sender, std::string_view previous);

// The end of the name that starts at `at`, across hyphens; `at` if none does.
size_t name_end(std::string_view text, size_t at);

}  // namespace ec
