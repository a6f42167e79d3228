#pragma once

#include <cstddef>
#include <string_view>

#include "base/wiped.h"
#include "language/pii/topics.h"

namespace ec::pii {

// What one sentence or line shows by itself. Places in it count words.
struct Sentence {
  std::string_view text;
  Wiped<Term> terms;

  // The number of words if there is none.
  size_t first(Term::Role role, size_t from = 0) const;
  bool has(Term::Role role) const { return first(role) < terms.size(); }
  // The word after the first "is" or colon from `topic` on; SIZE_MAX if there is no such link.
  size_t value_after(size_t topic) const;

  // With no word that names the topic.
  bool gives_address() const;
  bool is_finished() const;
  // Short enough to be a value and little else.
  bool is_short() const;
  // "It is", "The new one".
  bool points_back() const;
  // "The password is:" and "The password is".
  bool announces() const;
  // "Hi Bo," or "Kind regards".
  bool is_salutation() const;
};

}  // namespace ec::pii
