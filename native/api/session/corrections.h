// The corrections that one field has made, and whether the writer types one of the words again. It
// keeps only hashes, and has no lock.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// `typed` is always normalised.
class Corrections {
 public:
  // The host is about to correct the word that ends `typed`. Returns a name for that place.
  uint64_t add(std::string_view typed, uint64_t word_id);
  void remove(uint64_t place);
  // The text has changed. Returns the word id of the correction that this has undone, if any.
  // A word that `may_grow` is not back yet: "i" may be the start of "it".
  std::optional<uint64_t> follow(std::string_view typed, bool may_grow);
  // Whether `typed` ends with a word that was corrected in this place.
  bool is_back(std::string_view typed) const;

 private:
  struct Made {
    uint64_t place;  // of the word as it was typed
    uint64_t word_id;
    bool has_gone;  // until then, the host has yet to apply it
  };

  Wiped<Made> made_;  // oldest first
};

}  // namespace ec
