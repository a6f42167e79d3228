#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include "base/text/words.h"
#include "sources/profile/mail.h"
#include "sources/profile/old_checks.h"

namespace ec {

// Finds a name, a passage or a whole mail, whatever its case, accents and punctuation. It takes
// whole words, with their endings. It also finds what is left of a passage that was partly blanked.
class Eraser {
 public:
  explicit Eraser(std::string_view text);

  // None if nothing is left of the body. What goes is noted in `checks`.
  std::optional<Mail> apply(const Mail& mail, OldChecks& checks) const;
  bool is_in(std::string_view scrubbed) const;
  // An entry has kept its digits.
  bool is_in_entry(std::string_view text) const;
  // Whether a word with this lead may have been taken from the passage.
  bool overlaps(std::string_view lead, std::string_view word) const;

  // If the text is a name, an address or a list of them.
  const Addressees& addressees() const { return addressees_; }
  uint64_t entry_key() const { return entry_key_; }

 private:
  // A text as it is compared: the letters of its words, run together.
  struct Spelling {
    struct Piece {
      Word place;    // of its word, which an apostrophe cuts into several pieces
      size_t start;  // in `letters`
      bool is_blank;
      bool follows_space;
    };
    Text letters;
    Wiped<Piece> pieces;

    explicit Spelling(std::string_view text);
    size_t end_of(size_t piece) const;
    std::string_view letters_of(size_t first, size_t end) const;
    size_t piece_at(size_t letter) const;
    bool has_border(size_t letter) const;
  };
  using Marks = Wiped<bool>;  // by piece: whether it is to go

  void seek(std::string_view text);
  static bool ends_word(const Spelling& stored, size_t end, size_t last_size);
  bool is_all_of(std::string_view body) const;
  static void mark_matches(const Spelling& stored, const Spelling& sought, Marks& marks);
  void mark_remnants(std::string_view text, const Spelling& stored, Marks& marks) const;
  bool may_be_in(std::string_view text) const;
  Text without_matches(std::string_view text, OldChecks& checks) const;

  std::array<Text, 2> bodies_;  // as it would be stored, alone and as an answer
  Wiped<Text> lines_;           // of those, sorted
  Wiped<Spelling> sought_;      // as given, then as it would be stored, then each person in it
  Wiped<Text> outlines_;        // of those
  Spelling exact_;              // as given, with its digits
  Addressees addressees_;
  uint64_t entry_key_;
};

}  // namespace ec
