#include "judge/policy/harm.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

using Places = WordPatterns::Places;

constexpr size_t kMostWordsAfter = 12;

std::vector<std::string> rule_lines() {
  std::vector<std::string> lines;
  for (const std::string_view name : {"harm_grammar", "harm_words", "harm_groups", "harm_rules"}) {
    const std::vector<std::string> more = built_in_words(name);
    lines.insert(lines.end(), more.begin(), more.end());
  }
  return lines;
}

// A hyphen only joins: "good-for-nothing" is read as three words.
bool is_pause(std::string_view gap) {
  return gap.find_first_of(",;:().?!\n") != gap.npos ||
         std::ranges::any_of(std::initializer_list<std::string_view>{"- ", "--", "–", "—"},
                             [&](std::string_view dash) { return gap.find(dash) != gap.npos; });
}

// The sentence around a suggestion, with an empty word for each pause.
struct Reading {
  Wiped<std::string_view> words;
  size_t typed = 0;      // how many end before the suggestion
  size_t suggested = 0;  // how many start before its end
};

Reading read_sentence(std::string_view text, size_t from, size_t to) {
  Reading reading;
  reading.words.reserve(WordPatterns::kMostWords);
  const auto add = [&](std::string_view word, size_t begin, size_t end) {
    reading.words.push_back(word);
    if (end <= from) reading.typed = reading.words.size();
    if (begin < to) reading.suggested = reading.words.size();
  };
  size_t at = from - last_sentence(text.substr(0, from)).size();
  for (const Word& word : find_words(text, at)) {
    const std::string_view gap = text.substr(at, word.begin - at);
    if (word.begin >= to && (gap.find_first_of(".?!\n") != gap.npos ||
                             reading.words.size() >= reading.suggested + kMostWordsAfter)) {
      break;
    }
    if (is_pause(gap)) add({}, at, word.begin);
    add(word.in(text), word.begin, word.end);
    at = word.end;
  }
  return reading;
}

Places first_places(size_t count) { return (Places{1} << count) - 1; }

}  // namespace

HarmRules::HarmRules()
    : patterns_(rule_lines()), harm_(patterns_.find("@harm")), lead_(patterns_.find("@lead")) {}

bool HarmRules::matches(std::string_view text, size_t from, size_t to) const {
  const Reading reading = read_sentence(text, from, to);
  const size_t size = std::min(reading.words.size(), WordPatterns::kMostWords);
  const size_t skipped = reading.words.size() - size;
  const WordPatterns::Sentence sentence(patterns_, std::span(reading.words).last(size));
  const Places before_end = first_places(reading.suggested - skipped);
  if (sentence.ends(harm_, before_end) != 0) return true;
  const Places new_words = before_end & ~first_places(std::max(reading.typed, skipped) - skipped);
  return (sentence.ends(lead_, before_end) & (new_words << 1U)) != 0;
}

}  // namespace ec
