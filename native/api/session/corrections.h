// The corrections that one field has made, and whether the writer takes one back. It has no lock.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "judge/query/suggestion.h"

namespace ec {

// Put `text` in place of `replaced`, which ends the text before the cursor as the host spells it.
struct Edit {
  Text replaced;
  Text text;
  Text replaced_after = {};  // the start of the text after the cursor, which goes too
};

// `typed` is always normalised.
class Corrections {
 public:
  // The host is about to apply it to the word that ends `typed`.
  void add(std::string_view typed, const Suggestion& correction);
  // The text has changed. Returns the word id of the correction that this has undone, if any.
  std::optional<uint64_t> follow(std::string_view typed);
  // Right after a correction and the key that ended its word, the edit that takes back both.
  // `spelled` is the end of the host's own text.
  std::optional<Edit> undo(std::string_view typed, std::string_view spelled) const;
  // Only hashes stay.
  void forget_text();

 private:
  struct Made {
    uint64_t place;  // of the word as it was typed
    uint64_t word_id;
    bool has_gone;  // until then, the host has yet to apply it
  };

  bool follows_latest(std::string_view typed) const;

  Wiped<Made> made_;  // oldest first
  Edit latest_;
  uint64_t latest_place_ = 0;  // of the word as it was corrected
  bool is_latest_ended_ = false;
};

}  // namespace ec
