// Keeps forgotten text out when old mail is learned again, without storing it.
//
// A mail that has lost a passage is known by the rest of it, which is stored anyway. One byte of
// the hash of the passage's first and last word tells it from another mail of the same form. A mail
// that is gone is known by two bytes of its hash. A full hash could be tried against a list of
// names; each of these fits hundreds of them.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>

#include "sources/profile/mail.h"

namespace ec {

class Forgotten {
 public:
  Forgotten() = default;
  // Throws JournalFault.
  explicit Forgotten(const Wiped<Text>& records);
  Wiped<Text> records() const;

  void add_passage(std::string_view passage);
  void add_body(std::string_view body);

  bool is_empty() const { return words_.empty() && bodies_.empty(); }
  bool has_removed(const Mail& mail) const;
  // Whether `stored` is what forgetting has left of `mail`.
  bool has_left(const Mail& stored, const Mail& mail) const;

  bool operator==(const Forgotten&) const = default;

 private:
  std::set<uint8_t> words_;
  std::set<uint16_t> bodies_;
};

// Whether `mail` is `stored` with a few words in place of its blanks. This is all that tells what
// an older version has forgotten.
bool fills_blanks(const Mail& mail, const Mail& stored);

}  // namespace ec
