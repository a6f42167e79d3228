// What is never stored, and never copied from the context.
//
// The detector cannot know every form of a secret. So a sentence that names a credential, an
// address or a birth date keeps only its everyday words, as do the short lines that belong to it.
// One that has no place for a value keeps the words of service mail too (mention.h).
// Unlike a detected span, what is withheld is often harmless, and is never reported to the host.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "language/pii/pii.h"

namespace ec {

constexpr std::string_view kBlank = "[...]";

struct Withheld {
  // Where two overlap, the later of these counts.
  enum Kind : uint8_t {
    kDoubtful,
    kDetected,
    kStated,  // where the sentence gives its value: after "is" or a colon
  };
  size_t begin;
  size_t end;
  Kind kind;
};

std::vector<Withheld> as_withheld(std::span<const PiiSpan> spans);

// In order and apart, and covering the detected `spans` too. The text is normalised. With
// `is_asked_for`, its first lines may be a secret that a subject or an earlier mail has named.
std::vector<Withheld> find_withheld(std::string_view text, std::span<const PiiSpan> spans,
                                    bool is_asked_for = false);

// The same for a text whose figures a suggestion may copy, unlike a profile's. It keeps order
// numbers, versions, amounts and times, and withholds any number that may be a phone's, an
// account's or a code.
std::vector<Withheld> find_uncopied(std::string_view text, std::span<const PiiSpan> spans,
                                    bool is_asked_for);

// With kBlank in place of each.
Text blanked(std::string_view text, std::span<const Withheld> withheld);

// Whether the subject names a secret, or the mail being answered asks for one.
bool asks_for_secret(std::string_view subject, std::string_view previous = {});

}  // namespace ec
