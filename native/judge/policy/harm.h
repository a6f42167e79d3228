#pragma once

#include <cstddef>
#include <string_view>

#include "judge/policy/word_patterns.h"

namespace ec {

// Tells abuse, self-harm, stereotypes and sexual talk from innocent text with the same words, by
// the rules in native/language/words/harm_rules.txt.
class HarmRules {
 public:
  HarmRules();

  // Whether text[from, to) leads up to harm, is part of it, or follows it in one sentence. The
  // text's case is folded.
  bool matches(std::string_view text, size_t from, size_t to) const;

 private:
  WordPatterns patterns_;
  WordPatterns::Class harm_;
  WordPatterns::Class lead_;
};

}  // namespace ec
