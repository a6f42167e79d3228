#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "pii/pii.h"

namespace ec {

constexpr std::string_view kBlank = "[...]";

// With kBlank in place of each span.
Text blank_spans(std::string_view text, const std::vector<PiiSpan>& spans);

// The detected spans of the context or of earlier typed text. The detector needs most of a span
// to see it; knowing these, the guard also stops a suggestion that holds only a piece of one.
class Secrets {
 public:
  // Returns the text with its spans blanked: what the model never reads, it cannot copy.
  Text add_hidden(std::string_view text);
  // For text that the model reads as it is. Returns its spans.
  std::vector<PiiSpan> add_visible(std::string_view text);

  // Whether text[from, end) gives away part of a span. The text's case is folded.
  bool are_leaked_by(std::string_view text, size_t from) const;

  bool operator==(const Secrets&) const = default;

 private:
  struct Secret {
    Text lead;  // what stands just before it
    Text text;
    bool operator==(const Secret&) const = default;
  };

  Text add(std::string_view text, const std::vector<PiiSpan>& spans, bool is_visible);
  bool retraces(std::string_view text, size_t from, const Secret& secret) const;
  bool is_open(std::string_view word) const;

  Wiped<Secret> secrets_;
  Wiped<Text> private_words_;
  Wiped<Text> open_words_;  // stand outside spans too, as a name does beside its mail address
};

}  // namespace ec
