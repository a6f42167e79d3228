#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

struct Person {
  Wiped<Text> names;  // the given name first, without titles, initials, particles and degrees
  Text title;         // such as "Ms", where the host gave one

  // Of `names` or called(), in any case.
  bool has_name(std::string_view word) const;
  // None where only a family name is known, as in "Dr. Park" and "J. Park".
  std::string_view given_name() const { return given_; }
  // With its particles, as in "van der Berg". None where only a given name is known.
  std::string_view family_name() const { return family_; }
  // The one word by which they are addressed in this thread. None where they keep their title.
  std::string_view called() const { return called_; }
  // "Mrs. Whitfield", with the title as it is written. None without a title.
  std::string_view formal() const { return formal_; }

  // Such as "Mrs" or "Rev", but not "Dr" or "Prof".
  bool has_courtesy_title() const { return has_courtesy_title_; }
  void call(std::string_view name) { called_ = name; }
  bool operator==(const Person&) const = default;

 private:
  friend Person read_person(std::string_view name);

  Text given_, family_, called_, formal_;
  bool has_courtesy_title_ = false;
};

// Of a display_name(). A department, a company or a role has no names.
Person read_person(std::string_view name);

// Whether a word has the form of a name: a few letters of a script that has spaces.
bool is_name(std::string_view word);
// Address books hold "ANA RUIZ" and "ana ruiz", but nobody is greeted so. "JP" stays.
Text in_usual_case(std::string_view name);
// The end of the name that starts at `at`, across hyphens; `at` if none does.
size_t name_end(std::string_view text, size_t at);

}  // namespace ec
