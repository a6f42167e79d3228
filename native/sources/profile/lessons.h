// Picks and undone corrections on their way to a profile. Only the rest of its sentence tells
// whether a word is a secret, so each waits in memory and follows its draft's text.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "sources/profile/contents.h"

namespace ec {

// Of a draft. The texts are as the host gave them.
struct Envelope {
  Text subject;
  Text previous;
  Addressees addressees;
};

struct Lesson {
  enum class Kind : uint8_t { kPick, kUndone };

  Kind kind;
  std::shared_ptr<const Envelope> envelope;
  Text before;  // it ends with the word's space. All three are normalised
  Text word;
  Text after = {};
  uint64_t draft = 0;
  uint64_t forget_id = 0;  // the log's, when the word was taken

  // Takes from the draft's text what now stands after the word.
  void follow(std::string_view typed);
};
using Lessons = Wiped<Lesson>;

// The picks and undone words that a mail with their text would keep, with no id or date yet.
Contents judged(std::span<const Lesson> lessons);

}  // namespace ec
