// A profile's entries, sorted for what a key has to look up. It never changes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/wiped.h"
#include "sources/profile/entry.h"

namespace ec {

class EntryIndex {
 public:
  struct Key {
    Text folded;
    Text text;  // normalised
  };
  using Keys = std::span<const Key>;

  explicit EntryIndex(const OwnEntries& entries);

  size_t size() const { return plain_.size() + with_names_.size(); }
  size_t count_words() const { return words_.size(); }
  size_t longest_shortcut() const { return longest_shortcut_; }

  // Each takes text whose case is folded. These give the entries that start so, without and with a
  // place for a name.
  Keys starting(std::string_view start) const { return keys_starting(plain_, start); }
  Keys with_names_starting(std::string_view start) const {
    return keys_starting(with_names_, start);
  }
  // Those of all entries.
  Keys words_starting(std::string_view start) const { return keys_starting(words_, start); }
  bool has_word(std::string_view word) const;
  // Whether it is a whole entry, or a word of a shortcut.
  bool is_kept_as_typed(std::string_view word) const;

  // The text for a shortcut, in its own case; empty if it is none.
  std::string_view expansion_of(std::string_view shortcut) const;

 private:
  static Keys keys_starting(const Wiped<Key>& keys, std::string_view start);

  Wiped<Key> plain_, with_names_, words_, shortcut_words_;
  Wiped<Key> shortcuts_;  // these alone keep their case
  size_t longest_shortcut_ = 0;
};

}  // namespace ec
