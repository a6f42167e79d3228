// What format 1 has forgotten. Its mails cannot be known exactly, so they are known as it knew
// them.
//
// A mail that has lost a passage is known by the rest of it. One byte of the hash of the passage's
// first and last word tells it from another mail of the same form. A mail that is gone is known by
// two bytes of its hash.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "sources/profile/mail.h"

namespace ec {

struct OldChecks {
  using Set = std::set<uint16_t>;
  Set words;
  Set bodies;
  // The first release kept no checks, so any blank may stand for forgotten text.
  bool is_unchecked = false;

  void add_passage(std::string_view passage);
  void add_body(std::string_view body);
  void add(const OldChecks& more);

  bool has_removed(const Mail& mail) const;
  // Whether `stored` is what forgetting has left of `mail`.
  bool has_left(const Mail& stored, const Mail& mail) const;

  bool operator==(const OldChecks&) const = default;
};

// Whether `mail` is `stored` with a few words in place of its blanks.
bool fills_blanks(const Mail& mail, const Mail& stored);

}  // namespace ec
