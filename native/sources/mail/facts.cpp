#include "sources/mail/facts.h"

#include <algorithm>
#include <span>

#include "base/fork_fence.h"
#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/mail/fact_words.h"
#include "sources/mail/literals.h"

namespace ec {
namespace {

constexpr size_t kShortestCopied = 4, kLongestCopied = 40;  // bytes of a word
// How many words a negation reaches: forwards in "do not send it to Mark", and backwards in
// "Tuesday does not work".
constexpr size_t kReachAhead = 5, kReachBack = 2;

bool is_first_person(std::string_view word) {
  return word == "I" || word.starts_with("I'") || word.starts_with("I’");
}

// Whether only a space or a hyphen parts two words. A full stop inside a number parts nothing.
bool are_of_one_clause(std::string_view text, const Word& first, const Word& second) {
  const std::string_view gap = text.substr(first.end, second.begin - first.end);
  const bool is_inside_number = gap.size() == 1 && gap != "\n" && has_digit(second.in(text));
  return is_inside_number || (gap.find_first_of(".,;:!?\n(") == gap.npos && gap != " - " &&
                              fold_case(second.in(text)) != "but");
}

bool is_ruled_out(std::string_view text, std::span<const Word> words, size_t at) {
  const FactWords& lists = fact_words();
  for (size_t back = 1; back <= std::min(at, kReachAhead); ++back) {
    const size_t other = at - back;
    if (!are_of_one_clause(text, words[other], words[other + 1])) break;
    const std::string_view word = words[other].in(text);
    if (is_negation(word) || lists.exclusions.contains(fold_case(word))) return true;
  }
  for (size_t other = at + 1; other < words.size() && other - at <= kReachBack; ++other) {
    if (!are_of_one_clause(text, words[other - 1], words[other])) break;
    const std::string_view word = words[other].in(text);
    // In "Maria not Mark", the negation is for the name after it.
    const bool is_for_next = other + 1 < words.size() && other == at + 1 && word == "not";
    if (is_for_next) break;
    if (is_negation(word) || lists.departures.contains(fold_case(word))) return true;
  }
  return false;
}

Text run_around(std::string_view text, std::span<const Word> words, size_t at) {
  const auto are_joined = [&](size_t first) {
    const auto has_capital = [&](size_t one) {
      return in_lower_case(words[one].in(text)) != words[one].in(text);
    };
    return words[first].end + 1 == words[first + 1].begin && text[words[first].end] == ' ' &&
           has_capital(first) && has_capital(first + 1);
  };
  constexpr size_t kMostBeside = 4;
  size_t first = at, last = at;
  while (first > 0 && at - first < kMostBeside && are_joined(first - 1)) --first;
  while (last + 1 < words.size() && last - at < kMostBeside && are_joined(last)) ++last;
  return Text(text.substr(words[first].begin, words[last].end - words[first].begin));
}

Fact fact_in_place(std::string_view before, std::string_view word, bool starts_sentence) {
  const std::string_view earlier = before.substr(0, before.find_last_not_of(' ') + 1);
  Fact fact{.word = Text(word), .lead = fold_case(earlier.substr(last_word_start(earlier)))};
  const bool has_own_capital = starts_with_capital(word) && !starts_sentence;
  const auto form = fact_words().forms.find(std::string_view(fold_case(word)));
  if (form != fact_words().forms.end() && (has_own_capital || !form->second.needs_capital)) {
    fact.kind = form->second.kind;
    fact.word = form->second.offered;
  } else if (has_own_capital && !is_first_person(word) && !has_digit(word)) {
    fact.kind = FactKind::kName;
  }
  return fact;
}

template <class Value>
void add_once(Wiped<Value>& values, Value value) {
  if (std::ranges::find(values, value) == values.end()) values.push_back(std::move(value));
}

}  // namespace

Fact fact_of(std::string_view before, std::string_view word) {
  constexpr size_t kRead = 64;
  before = tail_of(before, kRead);
  return fact_in_place(before, word, last_sentence(before).empty());
}

void Facts::add_stated(std::string_view text, bool is_subject) {
  const Wiped<Word> places = find_words(text);
  for (size_t at = 0; at < places.size(); ++at) {
    const std::string_view word = places[at].in(text), before = text.substr(0, places[at].begin);
    if (word.size() > kLongestCopied) continue;
    const bool is_label = is_subject && text.substr(places[at].end).starts_with(':');
    Fact fact =
        is_subject && !is_label ? fact_in_place(before, word, false) : fact_of(before, word);
    if (fact.kind != FactKind::kNone || starts_with_capital(word) || has_digit(word)) {
      // The last mention counts.
      const Text folded = fold_case(fact.word);
      std::erase(ruled_out, folded);
      if (is_ruled_out(text, places, at)) ruled_out.push_back(folded);
    }
    if (fact.kind == FactKind::kName) fact.run = run_around(text, places, at);
    if (fact.kind != FactKind::kNone) add_once(stated, std::move(fact));
  }
}

void Facts::add(std::string_view text, bool is_subject) {
  const ForkFence fence;  // the word lists are built on first use
  add_stated(text, is_subject);
  for (const Word& place : find_words(text)) {
    const std::string_view word = place.in(text);
    if (word.size() >= kShortestCopied && word.size() <= kLongestCopied && !is_literal(word))
      add_once(words, Text(word));
  }
  for (Literal& literal : find_literals(text)) add_once(literals, std::move(literal));
  const Text folded = fold_case(text);
  has_bad_news |= std::ranges::any_of(
      fact_words().bad_news, [&](std::string_view phrase) { return has_phrase(folded, phrase); });
}

bool Facts::rules_out(std::string_view word) const {
  return std::ranges::find(ruled_out, fold_case(word)) != ruled_out.end();
}

bool is_negation(std::string_view word) {
  const Text folded = fold_case(word);
  return folded.ends_with("n't") || fact_words().negations.contains(folded);
}

bool is_decision(std::string_view word) { return fact_words().decisions.contains(fold_case(word)); }

bool is_cheer(std::string_view word) { return fact_words().cheer.contains(fold_case(word)); }

}  // namespace ec
