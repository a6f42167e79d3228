// Patterns over classes of words. native/language/words/harm_rules.txt explains how they are
// written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"
#include "base/wiped.h"

namespace ec {

class WordPatterns {
 public:
  using Class = size_t;
  // A set of places in a sentence: bit n is the place before its nth word. All places are followed
  // at once, so nothing is ever tried twice.
  using Places = uint64_t;
  static constexpr size_t kMostWords = 63;

  // The lines are our own, so a fault in them is a std::logic_error.
  explicit WordPatterns(std::span<const std::string> lines);

  // `name` starts with '@'.
  Class find(std::string_view name) const;

  class Sentence {
   public:
    // At most kMostWords, with their case folded. An empty one is a pause, such as a comma.
    Sentence(const WordPatterns& patterns, std::span<const std::string_view> words);

    // Where the matches end that start at one of `starts`.
    Places ends(Class wanted, Places starts) const;

   private:
    Places after(Class wanted, char mode, Places starts) const;

    const WordPatterns& patterns_;
    Wiped<Places> single_words_;  // by class: the places before those that it holds
  };

 private:
  struct Step {
    Class wanted;
    char mode;  // one of "?*!~", or 0 for exactly once
  };
  using Sequence = std::vector<Step>;
  static constexpr Class kAnyWord = 0, kPause = 1;

  Class add_class(std::string_view name);
  void add_member(Class owner, std::string_view member);
  Step read_step(std::string_view step);

  StringMap<Class> names_;
  StringMap<std::vector<Class>> classes_of_word_;
  std::vector<std::vector<Sequence>> sequences_;  // by class: its members that are no single word
};

}  // namespace ec
