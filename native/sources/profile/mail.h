#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "language/people/addressee.h"

namespace ec {

// One learned mail, scrubbed. What it answered is somebody else's text, and is never kept.
struct Mail {
  Text to;
  Text subject;
  Text body;
  Addressees addressees = {};  // none if it went to somebody unknown
  auto operator<=>(const Mail&) const = default;
};

using Mails = std::vector<std::shared_ptr<const Mail>>;  // oldest first

// As the host gave it, in any spelling.
struct SentMail {
  std::string_view text;
  std::string_view subject;
  std::string_view previous;
  std::string_view to;
  bool only_new = false;  // it comes from a mailbox, so it may have been learned before
};

// None if it holds no word of the writer's.
std::optional<Mail> scrub(const SentMail& sent);

Text to_record(const Mail& mail);
std::optional<Mail> from_record(std::string_view record);

// Without the secrets that an older version has stored. The same mail where there are none.
std::shared_ptr<const Mail> screened(const std::shared_ptr<const Mail>& stored);

}  // namespace ec
