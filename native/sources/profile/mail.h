#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "language/people/addressee.h"
#include "sources/profile/date.h"

namespace ec {

// One learned mail, scrubbed. What it answered is somebody else's text, and is never kept.
struct Mail {
  Text to;
  Text subject;
  Text body;
  Addressees addressees = {};  // none if it went to somebody unknown
  uint64_t id = 0;             // it stays when the mail changes
  Date date = 0;
  // A hash of what was written and of what it answered. It is 0 once something was forgotten.
  uint64_t origin = 0;
  // It was scrubbed under earlier rules, so only its stored text tells which mail it was. That is
  // then its origin.
  bool is_old = false;
  bool operator==(const Mail&) const = default;
};

using Mails = std::vector<std::shared_ptr<const Mail>>;  // oldest first

// As the host gave it, in any spelling.
struct SentMail {
  std::string_view text;
  std::string_view subject;
  std::string_view previous;
  std::string_view to;
};

// With no date yet. None if it holds no word of the writer's.
std::optional<Mail> scrub(const SentMail& sent);
// A stored mail under today's rules. One that they change becomes old.
std::optional<Mail> scrubbed_again(const Mail& stored);

// Of its recipients, subject and body.
uint64_t hash_of_text(const Mail& mail);
bool has_same_text(const Mail& one, const Mail& other);
bool has_blank(const Mail& mail);
// The indexes use control characters as marks.
bool can_be_indexed(std::string_view text);

// What it takes of a profile's room.
uint64_t room_for(const Mail& mail);
// Returns how many have gone.
size_t keep_newest(Mails& mails, uint64_t room);

}  // namespace ec
