#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "language/pii/withheld.h"

namespace ec {

// What is withheld of the context, and the values in earlier typed text. The detector needs most of
// a span to see it; knowing these, the guard also stops a suggestion that holds only a piece of
// one.
class Secrets {
 public:
  // Returns the text with all that is withheld blanked: what the model never reads, it cannot copy.
  Text add_hidden(std::string_view text, bool is_asked_for = false);
  // The same for a list of people, of which only the detected spans go.
  Text add_people(std::string_view text);
  // For text that the model reads as it is. `spans` are those that find_pii gives.
  void add_visible(std::string_view text, std::span<const PiiSpan> spans);

  // Whether text[from, end) gives away part of a span. The text's case is folded.
  bool are_leaked_by(std::string_view text, size_t from) const;

  bool operator==(const Secrets&) const = default;

 private:
  struct Secret {
    Text lead;  // what stands just before it
    Text text;
    bool is_detected;  // else its words may be harmless anywhere but after the lead
    bool operator==(const Secret&) const = default;
  };

  void add_spans(std::string_view text, std::span<const PiiSpan> spans, bool is_visible);
  void add(std::string_view text, size_t begin, size_t end, bool is_detected);
  Text add_rest(std::string_view text, std::span<const Withheld> withheld);
  bool retraces(std::string_view text, size_t from, const Secret& secret) const;
  bool is_open(std::string_view word) const;

  Wiped<Secret> secrets_;
  Wiped<Text> private_words_;
  Wiped<Text> open_words_;  // stand outside spans too, as a name does beside its mail address
};

}  // namespace ec
