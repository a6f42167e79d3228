// Address headers as hosts pass them: whole, or only their names, with or without quotation marks.
#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// One entry of a list. It has a name, an address or both.
struct Mailbox {
  Text name;  // its display_name()
  Text address;
};
Wiped<Mailbox> mailboxes_in(std::string_view recipients);

// A header may go on with lines that start with "Cc:" or "Bcc:". Those people get the mail too, but
// are not greeted. The first list is that of the others, and is always there.
Wiped<std::string_view> recipient_lists(std::string_view header);

// The names of those that have one.
Wiped<Text> names_in(std::string_view recipients);
// Those, joined by commas.
Text names_of(std::string_view recipients);
// The same for one person, so that any comma stands inside the name.
Text name_of(std::string_view person);

}  // namespace ec
