// The one quote and signature cutter.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// What lies beyond either limit is in no part.
constexpr size_t kMostMailBytes = size_t{4} << 20U;
constexpr size_t kMostMailLines = 20'000;

struct MailParts {
  Text body;       // what the sender newly wrote, with the sign-off and the name under it
  Text signature;  // what a client, an employer or a list adds to every mail
  Text quoted;     // the mail that is answered, with one level of quote marks taken off
};

// What to do with text that may be the sender's or someone else's, such as all that follows
// "The auditor wrote:". A reply needs it. A profile is better off without it.
enum class Doubt : uint8_t { kKeep, kCut };

// Any bytes may be passed, and the parts are normalised. `sender` is the writer's name, which helps
// to find a signature. The time is linear, since no rule looks at more than a few short lines.
MailParts split_mail(std::string_view text, std::string_view sender = {},
                     Doubt doubt = Doubt::kKeep);

}  // namespace ec
