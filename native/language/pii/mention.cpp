#include "language/pii/mention.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "base/text/folding.h"
#include "language/pii/text.h"
#include "language/words/word_list.h"

namespace ec::pii {
namespace {

constexpr size_t kDigitsInCount = 2;
constexpr size_t kShortestParticiple = 6;
constexpr size_t kWordsToTopic = 3;  // "is the new password"

using WordClasses = std::map<std::string, uint32_t, std::less<>>;

constexpr uint32_t bit_of(Mention::Class kind) { return 1U << kind; }

// Some of the forms that this makes are no words, which does no harm.
void add_with_endings(WordClasses& words, const std::string& word, Mention::Class kind) {
  const std::string stem = word.substr(0, word.size() - 1);
  const uint32_t plain = bit_of(Mention::kPlain);
  const uint32_t plural = kind == Mention::kUnit ? plain | bit_of(kind) : plain;
  for (const auto& form : {word + "s", word + "es", stem + "ies"}) words[form] |= plural;
  if (kind != Mention::kVerb) {
    words[word + "ly"] |= plain;
    return;
  }
  for (const auto& base : {word.ends_with('e') ? stem : word, word + word.back(), stem + "i"}) {
    for (const char* ending : {"ed", "ing"}) {
      words[base + ending] |= plain | bit_of(Mention::kParticiple);
    }
  }
}

WordClasses read_word_classes() {
  constexpr std::array kSections = {"verb", "other",   "state",      "adverb", "determiner",
                                    "is",   "where",   "new clause", "gives",  "names",
                                    "sets", "has set", "unit",       "steps"};
  WordClasses words;
  const auto add = [&](std::string_view list, std::string_view section, Mention::Class kind) {
    for (const std::string& entry : built_in_section(list, section)) {
      Text word;
      append_unaccented(word, entry);
      words[std::string(word)] |= bit_of(kind) | bit_of(Mention::kPlain);
      if (kind <= Mention::kState || kind == Mention::kUnit) add_with_endings(words, entry, kind);
    }
  };
  for (size_t kind = 0; kind < kSections.size(); ++kind) {
    add("plain", kSections.at(kind), static_cast<Mention::Class>(kind));
  }
  add("prose", "common", Mention::kCommon);
  return words;
}

}  // namespace

Mention::Mention(const Sentence& sentence) : sentence_(sentence) {
  // Never destroyed: the worker may still run while the host exits.
  static const WordClasses& words = *new WordClasses(read_word_classes());
  for (const Term& term : sentence.terms) {
    Text word;
    append_unaccented(word, term.place.in(sentence.text));
    const auto found = words.find(std::string_view(word));
    const bool is_known = term.is(Term::kSpokenOf) || term.is(Term::kEveryday);
    classes_.push_back((found == words.end() ? 0 : found->second) |
                       (is_known ? bit_of(kPlain) : 0));
  }
  add_plain_by_place();
}

// No list has every noun, but one after "the" is no value. And nor is a count: "within 24 hours".
void Mention::add_plain_by_place() {
  bool is_english = true;
  for (size_t index = 0; index < classes_.size(); ++index) {
    if (is_plain(index)) continue;
    const std::string_view word = sentence_.terms[index].place.in(sentence_.text);
    const bool is_small = std::ranges::all_of(word, lower);
    const bool is_number = word.size() <= kDigitsInCount && std::ranges::all_of(word, digit);
    const bool is_range = is_number && gap_before(index + 1) == "-" && is(index + 2, kUnit);
    const bool is_count = (is_number || is_small) && is(index + 1, kUnit);
    const bool is_step = is_number && index == 0 && is(1, kVerb);
    const bool is_noun = is_small && is(index - 1, kDeterminer) && gap_before(index) == " ";
    // As the last word after "The password is", it could be the value.
    const bool is_participle = is_small && word.size() >= kShortestParticiple &&
                               word.ends_with("ed") &&
                               (is_plain(index + 1) || has_before(index, kNewClause));
    is_english = is_english && (is_count || is_range || is_step || is_noun || is_participle);
    if (is_english) classes_[index] |= bit_of(kPlain) | (is_participle ? bit_of(kParticiple) : 0);
  }
}

bool Mention::is_topic(size_t index) const {
  return index < classes_.size() && sentence_.terms[index].is(Term::kTopic);
}

bool Mention::is_word(size_t index, std::string_view word) const {
  return index < classes_.size() &&
         std::ranges::equal(sentence_.terms[index].place.in(sentence_.text), word, {}, lowered);
}

bool Mention::has_before(size_t end, Class kind) const {
  constexpr size_t kReach = 12;  // keeps the time linear
  for (size_t index = end - std::min(end, kReach); index < end; ++index) {
    if (is(index, kind)) return true;
  }
  return false;
}

std::string_view Mention::gap_before(size_t index) const {
  const Wiped<Term>& terms = sentence_.terms;
  const size_t end = index < terms.size() ? terms[index].place.begin : sentence_.text.size();
  return Word{index > 0 ? terms[index - 1].place.end : 0, end}.in(sentence_.text);
}

bool Mention::describes(size_t index) const {
  while (is(index, kAdverb)) ++index;
  if (index >= classes_.size()) return sentence_.is_finished();
  if (is(index, kState) || is(index, kParticiple) || is(index, kNewClause)) return true;
  const auto is_pair = [&](std::string_view first, std::string_view second) {
    return is_word(index, first) && is_word(index + 1, second);
  };
  return (is(index, kWhere) && is_plain(index + 1)) || is_pair("at", "least") ||
         is_pair("the", "same") || is_pair("the", "one") ||
         (is_word(index, "to") && is(index + 1, kVerb));
}

// A bare label and a word, as in "Password support", is no sentence.
bool Mention::has_grammar() const {
  const bool is_label = is_topic(0) && !sentence_.terms[0].place.in(sentence_.text).ends_with('s');
  if (is_label && !is_topic(1) && !is(1, kCommon) && !is(1, kSets) && !is(1, kParticiple))
    return false;
  const size_t first = is(0, kVerb) ? 0 : 1;
  if (is(first, kVerb) && first + 1 < classes_.size() && !is_topic(0)) return true;
  return classes_.size() > 1 &&
         std::ranges::any_of(classes_, [](uint32_t bits) { return (bits & bit_of(kCommon)) != 0; });
}

// A colon anywhere after the topic, or a quotation mark or a dash just after it.
bool Mention::is_stated_by_mark(size_t index) const {
  const std::string_view gap = gap_before(index);
  if (gap.find_first_of(":=\t|") != gap.npos || gap.find("：") != gap.npos) {
    return !has_before(index, kSteps);
  }
  const bool is_next = is_topic(index - 1) && !is_topic(index) && index < classes_.size();
  return is_next && gap.starts_with(' ') && gap.size() > 1 && !is(index, kCommon);
}

// "Log in with summer", but not "with your new password" or "try resetting it".
std::optional<size_t> Mention::given_after(size_t index) const {
  if (!is(index, kGives) || gap_before(index + 1).starts_with(',')) return std::nullopt;
  const size_t next = index + (is_word(index + 1, "in") ? 2 : 1);
  const bool is_verb = is(next, kParticiple) && is(next + 1, kPlain) && !is_word(next + 1, "as");
  const bool is_value = next < classes_.size() && !is_verb && !is(next, kCommon) &&
                        !is_topic(next) && !is(next + 1, kUnit) && !is(next, kAdverb) &&
                        !(is_word(index, "as") && is(next, kState));
  return is_value ? std::optional(next) : std::nullopt;
}

// "Change it to summer", but not "reset your password to continue".
bool Mention::is_set_after(size_t to) const {
  if (has_before(to, kHasSet)) return !is(to - 1, kVerb) || is(to - 1, kSets);
  return has_before(to, kSets) && !is(to + 1, kVerb) &&
         (is(to - 1, kSets) || (!is(to - 1, kVerb) && !is(to - 1, kParticiple)));
}

// "Summer is the password", but not "What is the password?".
bool Mention::is_stated_before(size_t link) const {
  return link > 0 && !is(link - 1, kCommon) && is(link + 1, kDeterminer) &&
         sentence_.first(Term::kTopic, link) <= link + kWordsToTopic;
}

bool Mention::states_nothing() const {
  const Wiped<Term>& terms = sentence_.terms;
  const auto is_telling = [](const Term& term) {
    return term.is(Term::kTopic) && !term.is(Term::kSpokenOf);
  };
  if (!has_grammar() || std::ranges::any_of(terms, is_telling)) return false;
  // With no topic of its own, it goes on about that of the sentence before.
  const size_t topic = sentence_.first(Term::kTopic) % terms.size();
  bool is_subject = true;  // nothing else can be what an "is" speaks of
  for (size_t index = 0; index < terms.size(); ++index) {
    if (is(index, kNames) || given_after(index)) return false;
    if (index < topic) {
      if (is(index, kIs) && index + kWordsToTopic >= topic && is_stated_before(index)) return false;
      continue;
    }
    if (is_stated_by_mark(index + 1)) return false;
    if (is_word(index, "to") && is_subject && is_set_after(index)) return false;
    if (is(index, kIs) && !describes(index + 1) && (is_subject || !is(index + 1, kCommon))) {
      return false;
    }
    if (terms[index].is(Term::kStates) && !is_plain(index)) return false;
    if (is(index, kNewClause) || gap_before(index + 1).starts_with(',')) is_subject = false;
    if (is_topic(index) || is_word(index, "it") || is_word(index, "one")) is_subject = true;
  }
  return true;
}

}  // namespace ec::pii
