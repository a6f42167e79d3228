#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "judge/query/limits.h"
#include "judge/query/presses.h"
#include "sources/mail/context.h"
#include "sources/phrases/phrase_set.h"
#include "sources/profile/examples.h"
#include "sources/profile/memory.h"

namespace ec {

// A cautious suggestion is likely right as a whole, and a phrase in its first word.
enum class Style : uint8_t { kCautious, kPhrase };

struct Goal {
  std::optional<double> threshold = {};  // the bundle's if there is none
  size_t min_chars = 3;
  size_t max_words = 0;   // 0 for the usual number
  size_t candidates = 0;  // how many alternatives, or 0 for one suggestion
  Style style = Style::kCautious;
  // Candidates may replace the word at the cursor. With no candidates, only that is asked for.
  bool corrects = false;
  // The answer is the best proposals for one suggestion, each with its verdict. One whose text is
  // withheld has no text and no words, and one confidence.
  bool explains = false;
  // Ghost text may take the place of a shortcut, as in a session.
  bool expands = false;
  // The answer is the host's own options, best first.
  bool ranks = false;

  bool operator==(const Goal&) const = default;
  bool is_correction() const { return corrects && candidates == 0; }
  bool may_replace() const { return corrects || expands; }
  bool is_for_words() const { return is_correction() || (candidates > 0 && most_words() == 1); }
  size_t most_words() const {
    if (max_words > 0) return max_words;
    return candidates > 0 ? 1 : style == Style::kPhrase ? kPhraseWords : kCautiousWords;
  }
};

// Both check what a host has asked for. What it has left out gets its default.
Goal suggestion_goal(Style style, std::optional<double> threshold, std::optional<size_t> min_chars,
                     size_t max_words);
// Alternatives are not gated.
Goal candidates_goal(size_t count, size_t max_words = 0, bool corrects = false);
Goal correction_goal(std::optional<double> threshold = {});
Goal ranking_goal();

// What a host's own decoder has found. Both are spelled as the host has them.
struct HostOptions {
  Wiped<Text> texts;
  Text replaced;  // what each takes the place of. The query's typed text ends before it
};

// Everything that an answer depends on, besides the model.
struct Query {
  std::shared_ptr<const Context> context;
  Text typed;  // normalised: the last kTypedBytes
  Text after;
  Goal goal;
  Wiped<uint64_t> rejected;  // ids of suggestions
  std::shared_ptr<const Memory> memory = nullptr;
  std::shared_ptr<const PhraseSet> phrases = nullptr;
  bool only_phrases = false;
  // For one more piece of a tail. The typed text then ends with the pieces so far.
  bool follows_word = false;
  std::shared_ptr<const Examples> examples = nullptr;  // whose tokens the context starts with
  std::shared_ptr<const Keyboard> layout = nullptr;
  std::shared_ptr<const Presses> presses = nullptr;
  std::shared_ptr<const HostOptions> options = nullptr;  // if the goal ranks

  bool operator==(const Query&) const = default;
  const Keyboard& keyboard() const { return layout ? *layout : Keyboard::qwerty(); }
  bool recalls() const { return memory && memory->forget_id != 0; }
  const EntryIndex* entries() const {
    return memory && memory->entries && memory->entries->size() > 0 ? memory->entries.get()
                                                                    : nullptr;
  }
};

}  // namespace ec
