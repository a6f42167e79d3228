// The text before the cursor, with the keys that wrote its last words, and what each further key
// does to it. It is a value, so a key can be tried on a copy.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "api/session/corrections.h"
#include "api/session/keys.h"
#include "judge/query/presses.h"

namespace ec {

// Put `text` in place of `replaced`, which ends the text before the cursor as the host spells it.
struct Edit {
  Text replaced;
  Text text;
  Text replaced_after = {};  // the start of the text after the cursor, which goes too
  bool operator==(const Edit&) const = default;
};

// A correction of a word that ends `distance` bytes before the cursor, in the normalised text.
struct Mend {
  Text replaced;  // as the host spells it
  Text text;
  size_t distance = 0;
  uint64_t word_id = 0;
};

// What is known of the correction of the word at the cursor.
struct Prospect {
  std::optional<Mend> mend;
  uint64_t revision = 0;  // of the answer that is still to come, if one is
};

// A correction that the writer has taken back.
struct Undone {
  uint64_t word_id;
  Text typed;  // a text that has the word as it was typed
};

class Trail {
 public:
  static constexpr size_t kMostWords = 8;

  // The host's text is the one that this has, perhaps in another spelling or cut elsewhere.
  void confirm(std::string_view spelled, std::string_view after);
  // It is another one, so nothing is known of how it was written.
  void start_anew(std::string_view spelled, std::string_view after);
  // Whether `typed` is this text, or that with the key which a host may add by itself after a pick
  // or a correction. It then takes that key in.
  bool leads_to(std::string_view typed);

  // These change the text. Of the corrections that are ready, a key makes the oldest `most_mends`.
  void type(const Press& press, const Prospect& prospect, size_t most_mends);
  void type_plainly(const Press& press);
  void erase();
  void pick(const Edit& edit);
  // These two return whether there was something to do.
  bool correct(const Mend& mend);
  bool undo();
  // What turns the text of `earlier` into this one, which was copied from it and then changed.
  Edit edit_since(const Trail& earlier);

  // For the words that ended before their corrections were ready. 0 stands for any revision.
  bool awaits(uint64_t revision) const;
  void receive(uint64_t revision, const std::optional<Mend>& mend);
  void receive(const Mend& late);
  Wiped<Mend> late() const;
  void forget_late();

  // None if no key is known.
  std::shared_ptr<const Presses> presses() const;
  const Text& spelled() const { return spelled_; }
  Corrections& corrections() { return corrections_; }
  Wiped<Undone> take_undone() { return std::exchange(undone_, {}); }

 private:
  // The space that follows a pick. It is owed where the text after the cursor has one already.
  enum class Space : uint8_t { kNone, kDue, kAdded, kOwed };

  // A word that a key has ended.
  struct Ended {
    Strokes keys;             // since the end of the word before, as far as they are known
    size_t size = 0;          // as it was typed
    size_t distance = 0;      // from its end to the cursor
    bool is_pressed = false;  // `keys` has all of it
    bool is_final = false;    // the next word may not mend it
    Prospect prospect = {};
    std::optional<Mend> made = {};
    bool is_fresh = false;  // the last key made that
    uint64_t place = 0;
    Text as_typed = {};  // the text up to its end, before it was mended
  };

  bool type_after_pick(const Press& press);
  void end_word(const Prospect& prospect);
  void make_mends(size_t most);
  void make_mend(size_t index, Mend mend);
  void revert(size_t index);
  void reopen_word();
  void retire(size_t index);
  // Puts `text` in place of `standing`, which ends a word. Returns that as the host spelled it.
  std::optional<Text> rewrite(size_t index, std::string_view standing, std::string_view text);
  // Replaces the last `size` bytes of the host's text, and keeps keys and distances in step.
  void write(size_t size, std::string_view text, const Stroke* stroke = nullptr);
  char32_t last_code() const;

  Text spelled_;
  Text typed_;                   // normalised
  char32_t next_code_ = 0;       // after the cursor
  size_t untouched_ = SIZE_MAX;  // the bytes of `spelled_` before the first change
  Strokes keys_;                 // since the last word ended
  bool is_revisited_ = false;    // the writer has gone back to the word at the cursor
  Space space_ = Space::kNone;
  Wiped<Ended> words_;      // oldest first
  Wiped<uint8_t> retired_;  // for each pressed word before those, whether it was mended
  Corrections corrections_;
  Wiped<Undone> undone_;
};

}  // namespace ec
