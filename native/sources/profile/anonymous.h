// People who were forgotten, and must still be told apart.
//
// If their mails lost their addressees, each would count as going to somebody new, and what two of
// them share would be offered to all. So each hash gives way to one of 256 marks. A mark is the
// same in all of a person's mails and on every machine, fits too many names to give one away, and
// is never a draft's addressee: a mark is even, and a hash is odd.
#pragma once

#include <cstdint>
#include <set>

#include "language/people/addressee.h"
#include "sources/profile/contents.h"

namespace ec {

// All whose names were forgotten in format 1.
constexpr Addressee kUnknownAddressee = {.address = 0, .name = 1024};

inline bool is_anonymous(const Addressee& one) { return ((one.address | one.name) & 1U) == 0; }
Addressee anonymous(const Addressee& one);

// Whether each person of one list is in the other. Anonymous ones do not count.
bool are_same_people(const Addressees& one, const Addressees& other);
// For two copies of one mail or pick. Each person is as fully known as either copy has them, unless
// either has forgotten them.
Addressees in_common(const Addressees& one, const Addressees& other);

// Some people, under every name and address that they have had.
class Circle {
 public:
  bool is_empty() const { return parts_.empty(); }
  // Returns whether that was news.
  bool add(const Addressee& one);
  void remove_all_of(const Circle& other);
  bool has(const Addressee& one) const;

  Addressees made_anonymous(Addressees all) const;
  // Adds the mark of each person who may be one of these anonymous people. Otherwise a person who
  // comes back would count as a second one.
  Addressees with_marks(Addressees all) const;

 private:
  std::set<Addressee> parts_;  // each has only an address or only a name
};

Circle anonymous_in(const Contents& contents);

}  // namespace ec
