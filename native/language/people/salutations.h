// How mail greets and signs off. All text is normalised, and in any case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ec {

// Whose name could stand at a place in a mail.
enum class NamePlace : uint8_t {
  kAnywhere,
  kOpening,     // the first word of the mail
  kGreeting,    // after "Hi", or after "Hi Ana and"
  kAfterTitle,  // after "Dr."
  kLineStart,   // of a later line, which may turn out to be a signature
  kSignature,   // after "Best regards,"
};

// Of the word that follows `before`.
NamePlace name_place_after(std::string_view before);

// The bytes of "Good morning" or the like at the start of the text; 0 if there is no greeting.
size_t greeting_size(std::string_view text);
// The same for "Bonjour" and the greetings of other languages.
size_t foreign_greeting_size(std::string_view text);

// Whether the text's last sentence is a closing such as "Kind regards,".
bool ends_in_closing(std::string_view text);
bool starts_a_closing(std::string_view word);
// The last line, or nothing if that is the first, where "Thanks," opens the mail.
std::string_view later_line(std::string_view typed);
// Whether a later line ends in a closing and its comma.
bool awaits_signature(std::string_view typed);

bool is_title(std::string_view word);
bool is_gendered_title(std::string_view word);
// Such as "all" or "team".
bool is_group(std::string_view word);

}  // namespace ec
