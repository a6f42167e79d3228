// Tells a sentence that only speaks of a password or an address from one that may state it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/wiped.h"
#include "language/pii/sentence.h"

namespace ec::pii {

// A sentence as English grammar, by native/language/words/plain.txt. It must outlive this.
class Mention {
 public:
  explicit Mention(const Sentence& sentence);

  // Whether it has no place for a value: "Enter your password", but not "Log in with summer".
  bool states_nothing() const;
  // Whether the word is one of service mail, and so no value where none is stated.
  bool is_plain(size_t index) const { return is(index, kPlain); }
  // Whether the words from here on, after an "is", describe: "not valid", "printed on the label".
  bool describes(size_t index) const;
  // The value that the word introduces, if it does.
  std::optional<size_t> given_after(size_t index) const;

  // The first are the sections of plain.txt.
  enum Class : uint8_t {
    kVerb,
    kOther,
    kState,
    kAdverb,
    kDeterminer,
    kIs,
    kWhere,
    kNewClause,
    kGives,
    kNames,
    kSets,
    kHasSet,
    kUnit,
    kSteps,
    kCommon,
    kParticiple,
    kPlain,
  };

 private:
  bool is(size_t index, Class kind) const {
    return index < classes_.size() && (classes_[index] >> kind & 1U) != 0;
  }
  bool is_topic(size_t index) const;
  bool is_word(size_t index, std::string_view word) const;
  bool has_before(size_t end, Class kind) const;
  std::string_view gap_before(size_t index) const;
  void add_plain_by_place();
  bool has_grammar() const;
  bool is_stated_by_mark(size_t index) const;
  bool is_set_after(size_t to) const;
  bool is_stated_before(size_t link) const;

  const Sentence& sentence_;
  Wiped<uint32_t> classes_;  // of each word
};

}  // namespace ec::pii
