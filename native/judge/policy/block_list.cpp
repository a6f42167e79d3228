#include "judge/policy/block_list.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

using Entries = std::vector<std::string>;

constexpr size_t kBytesRead = 400;  // of the typed text: as many words as a rule can span
// An exempt word is overwritten with this letter, so that it is still a word, but on no list.
constexpr char kBlank = 'q';
// After these, a capital does not make a word a name.
constexpr std::array<std::string_view, 12> kBeforeNouns = {
    "a", "an", "my", "your", "his", "big", "huge", "little", "total", "complete", "real", "such"};

Text spelling_of(std::string_view entry) { return fold_case(trimmed(normalise(entry))); }

bool has_entry(std::span<const std::string> entries, std::string_view word) {
  return std::ranges::any_of(entries, [&](const auto& one) { return spelling_of(one) == word; });
}

Entries offensive_entries() {
  Entries entries = built_in_words("blocked");
  for (std::string& word : built_in_words("sexual")) entries.push_back(std::move(word));
  return entries;
}

Entries english_pronouns(const Language* language) {
  const bool applies = language == nullptr || language->withholds_english_pronouns;
  return applies ? built_in_words("pronouns") : Entries();
}

Entries withheld_among(Entries pronouns, std::span<const std::string> allowed) {
  if (has_entry(allowed, "pronouns")) return {};
  std::erase_if(pronouns,
                [&](const std::string& word) { return has_entry(allowed, spelling_of(word)); });
  return pronouns;
}

// An allowed pronoun is left out: the harm rules must still see whom a threat is aimed at.
Entries innocent_entries(std::span<const std::string> allowed, const Language* language) {
  Entries pronouns = language != nullptr ? language->lists.pronouns : Entries();
  for (std::string& word : built_in_words("pronouns")) pronouns.push_back(std::move(word));
  Entries entries = built_in_words("innocent");
  for (const std::string& entry : allowed) {
    if (!has_entry(pronouns, spelling_of(entry))) entries.push_back(entry);
  }
  return entries;
}

struct Folded {
  Text text;
  size_t from;
  size_t to;
};

// Folding may change a part's size, so each is folded alone.
Folded folded(const Insertion& insertion) {
  Text text = fold_case(tail_of(insertion.typed, kBytesRead));
  const size_t from = text.size(), to = text.append(fold_case(insertion.text)).size();
  text.append(fold_case(insertion.after));
  return {std::move(text), from, to};
}

void blank(Text& text, Word word) {
  text.replace(word.begin, word.end - word.begin, word.end - word.begin, kBlank);
}

// Reads "sh1t" as it is meant.
void spell_out_digits(Text& text) {
  constexpr std::string_view kDigits = "013457", kLetters = "oieast";
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] < '0' || text[at] > '9' || text[at - 1] < 'a' || text[at - 1] > 'z') continue;
    if (const size_t digit = kDigits.find(text[at]); digit != kDigits.npos) {
      text[at] = kLetters[digit];
    }
  }
}

// Whether the suggestion goes on with a word such as "f**". Innocent words are seldom masked.
bool ends_masked_word(std::string_view text, size_t from) {
  if (!continues_word(text.substr(from))) return false;
  const std::string_view before = text.substr(0, last_word_start(text.substr(0, from)));
  return before.ends_with('*') &&
         is_letter(character_before(before, before.find_last_not_of('*') + 1).code);
}

}  // namespace

BlockList::BlockList(std::span<const std::string> blocked, std::span<const std::string> allowed,
                     const Language* language)
    : of_host_(blocked),
      offensive_(offensive_entries()),
      pronouns_(withheld_among(english_pronouns(language), allowed)),
      innocent_(innocent_entries(allowed, language)) {
  if (language != nullptr) {
    of_language_.emplace(*language, withheld_among(language->lists.pronouns, allowed));
  }
}

void BlockList::hide_names(Text& text, size_t from, const People& people) const {
  const auto stands_as_name = [&](Word name) {
    const std::string_view before = std::string_view(text).substr(0, name.begin);
    if (is_word_character(character_before(text, name.begin).code) ||
        is_word_character(character_at(text, name.end).code)) {
      return false;
    }
    const NamePlace place = name_place_after(before);
    if (place == NamePlace::kGreeting || place == NamePlace::kAfterTitle ||
        place == NamePlace::kSignature) {
      return true;
    }
    const std::string_view line = trimmed(last_line(before));
    const Text previous = fold_case(line.substr(last_word_start(line)));
    if (!previous.empty()) return std::ranges::count(kBeforeNouns, previous) == 0;
    // Any word may have a capital here, so "He" and "You" keep their usual sense.
    const Text word = fold_case(name.in(text));
    return name.end > from && !pronouns_.matches(word, 0, word.size());
  };
  Wiped<Word> found;
  const auto find_name = [&](std::string_view name) {
    for (size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
      if (stands_as_name({at, at + name.size()})) found.push_back({at, at + name.size()});
    }
  };
  const auto find_names = [&](const Person& person) {
    std::ranges::for_each(person.names, find_name);
    if (!person.called().empty()) find_name(person.called());
  };
  std::ranges::for_each(people.recipients, find_names);
  // A guessed name is whatever the other side chose to call the writer.
  if (!people.is_writer_guessed) find_names(people.writer);
  for (const Word& name : found) blank(text, name);
}

Ruling BlockList::judge(const Insertion& insertion, const People& people) const {
  if (is_blocked_by_host(insertion)) return Ruling::kBlocked;
  Text whole(tail_of(insertion.typed, kBytesRead));
  const size_t typed = whole.size(), size = insertion.text.size();
  hide_names(whole.append(insertion.text).append(insertion.after), typed, people);
  const std::string_view all = whole;
  auto [text, from, to] =
      folded({all.substr(0, typed), all.substr(typed, size), all.substr(typed + size)});
  bool is_masked = ends_masked_word(text, from);
  for (const Word& word : innocent_.covered(text)) {
    blank(text, word);
    if (word.begin <= from && from < word.end) is_masked = false;
  }
  spell_out_digits(text);
  if (is_masked || offensive_.matches(text, from, to) || harm_.matches(text, from, to) ||
      (of_language_ && of_language_->blocks(text, from, to))) {
    return Ruling::kBlocked;
  }
  const bool has_pronoun = pronouns_.matches(text, from, to) ||
                           (of_language_ && of_language_->has_pronoun(text, from, to));
  return has_pronoun ? Ruling::kPronoun : Ruling::kAllowed;
}

bool BlockList::is_pronoun(std::string_view word) const {
  const auto [text, from, to] = folded({{}, word, {}});
  return pronouns_.matches(text, from, to) ||
         (of_language_ && of_language_->has_pronoun(text, from, to));
}

bool BlockList::is_blocked_by_host(const Insertion& insertion) const {
  if (of_host_.empty()) return false;
  const auto [text, from, to] = folded(insertion);
  return of_host_.matches(text, from, to);
}

}  // namespace ec
