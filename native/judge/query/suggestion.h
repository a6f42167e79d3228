#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/text/dictionary.h"
#include "base/wiped.h"
#include "judge/query/verdict.h"
#include "sources/source.h"

namespace ec {

struct Suggestion {
  Text text;
  Text fragment;
  Wiped<Text> words;
  Wiped<double> confidences;  // that all is right up to each of `words`; it never rises
  size_t sure = 0;            // how many of `words` pass the gate
  Wiped<uint64_t> word_ids;   // first_word_id() from each of `words` on
  Text replaced = {};         // the end of the typed text that `text` is to take the place of
  Source source = Source::kModel;
  Verdict verdict = Verdict::kShown;  // another only in an explanation
  Text replaced_after = {};  // the rest of the replaced word, where the cursor stands inside it

  double confidence() const { return confidences.back(); }
  bool operator==(const Suggestion&) const = default;
};
using Suggestions = Wiped<Suggestion>;

// The chance that the first `size` bytes of a suggestion are right.
struct Milestone {
  size_t size;
  double confidence;
};

// The text is not empty, and the last milestone is its end. All of it is sure.
Suggestion make_suggestion(std::string_view typed, std::string_view text,
                           std::span<const Milestone> milestones, const Dictionary& dictionary);
Suggestion make_suggestion(std::string_view typed, std::string_view text, double confidence,
                           const Dictionary& dictionary = {});

// Its first `count` pieces, which are at least one.
Suggestion first_pieces(Suggestion whole, size_t count);

// What is left once `typed` is typed; none if that differs or uses it up, or if it replaces text.
std::optional<Suggestion> remainder_of(const Suggestion& whole, std::string_view typed);

// Names the first word that `text` adds to, or all of it if it has none, and its place. It stays
// the same while more letters of that word are typed.
uint64_t first_word_id(std::string_view typed, std::string_view text,
                       const Dictionary& dictionary = {});

size_t count_characters(std::string_view text);

}  // namespace ec
