// What the words in and around a name are. Each is normalised, and may have dots.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/wiped.h"

namespace ec {

enum class TitleKind : uint8_t { kNone, kLearned, kCourtesy };

TitleKind title_kind(std::string_view word);
// "Sir" and "Dame".
bool is_title_of_given_name(std::string_view word);
// A degree, or a generation such as "Jr.".
bool is_name_suffix(std::string_view word);
// Such as "van" or "de".
bool is_particle(std::string_view word);
// "J", "J." or "J.P.".
bool is_initial(std::string_view word);
// "DUPONT" and "LI" are, but "TJ" and "JRR" are initials.
bool is_family_name_in_capitals(std::string_view word);
// Such as "Inc.".
bool is_legal_form(std::string_view word);
// Whether the words name a department, a company or a role rather than a person.
bool is_impersonal(const Wiped<std::string_view>& words);
// Of a word before an address's "@", such as "sales" or "reply".
bool is_mailbox_word(std::string_view word);
// Where "via", "on behalf of" or the like first follows a name, or else the text's size.
size_t aside_start(std::string_view text);

// Whether someone with this given name may go by `other`: Bob or Rob for Robert, and the reverse.
bool is_form_of(std::string_view given, std::string_view other);
// Only of those that have a listed short form.
bool is_known_given_name(std::string_view word);

// Without case, accents and dots, for comparing.
Text bare_word(std::string_view word);
// The parts of the text between any of these ASCII marks. None is empty.
Wiped<std::string_view> parts_between(std::string_view text, std::string_view marks);

}  // namespace ec
