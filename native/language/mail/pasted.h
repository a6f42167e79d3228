// A mail as a person copies it from a client: perhaps under its header, or as a quote.
#pragma once

#include <string_view>

#include "base/wiped.h"

namespace ec {

// A part is empty where the text does not tell it.
struct ReplyContext {
  Text to;        // who wrote the mail
  Text sender;    // who got it, if that is one person
  Text subject;   // with a label such as "Re:"
  Text previous;  // its own words, without the header, the signature and older mail
};

// Any bytes may be passed.
ReplyContext reply_context(std::string_view pasted);

}  // namespace ec
