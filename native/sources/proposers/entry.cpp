// The writer's own entries: one whose start is typed, or whose shortcut is.
#include <algorithm>
#include <optional>
#include <utility>

#include "base/hash.h"
#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/placeholders.h"
#include "sources/proposers.h"

namespace ec {
namespace {

// That some entry starts at a word, and the most for any one.
constexpr double kSomeEntryStarts = 0.03, kOneEntryStarts = 1e-3;
// A word is often typed in another case. A sentence is not, since it starts one.
constexpr double kWordInOtherCase = 0.2, kSnippetInOtherCase = 0.02;
constexpr double kCountOfUsualWord = 12;  // in the lexicon
// The model expects a link where the writer's own is meant, so it is no rival there.
constexpr double kLinkIsOwn = 0.85, kSurestEntry = 0.99;
constexpr size_t kTellingBytes = 40;  // nothing else starts with so many of an entry
constexpr size_t kFewestBytesTyped = 2;
constexpr size_t kMostFitting = 200;  // bounds the work; none of so many is likely
constexpr size_t kWordsOnBar = 4;
constexpr size_t kEntryPlaceBytes = 48;

// Not inside a word, a path, an address or an amount.
bool may_start_entry(std::string_view typed, size_t at) {
  const char32_t first = character_at(typed, at).code, last = character_before(typed, at).code;
  if (is_continuation(typed[at]) || is_space(first)) return false;
  if (at == 0 || is_space(last) || is_unspaced(last) || is_unspaced(first)) return true;
  const bool opens = std::u32string_view(U"([{<\"'“‘«*—").find(last) != std::u32string_view::npos;
  return (opens && !splits_word(typed, at)) || (is_closing_punctuation(last) && last != '.');
}

bool is_one_word(std::string_view text) { return word_end(text, 0) == text.size(); }

// As much as the host can show: only a phrase has line breaks, and a bar has little room.
std::string_view showable(const Place& place, std::string_view text) {
  if (!place.is_for_phrase) text = text.substr(0, text.find('\n'));
  if (text.find_first_of(" \n") == text.npos) return text;  // one term, in any script
  const size_t most = place.max_words > 0 ? place.max_words : place.is_for_bar ? kWordsOnBar : 0;
  size_t size = 0, words = 0;
  for (const std::string_view piece : place.dictionary.pieces_of(place.typed, text)) {
    if (most > 0 && !find_words(piece).empty() && ++words > most) break;
    size += piece.size();
  }
  return trimmed(text.substr(0, size)).empty() ? "" : text.substr(0, size);
}

// A keyboard may have put a capital on it, which then goes to the entry's first word.
Text expansion_of(const EntryIndex& entries, std::string_view shortcut, const People& people) {
  const std::string_view exact = entries.expansion_of(shortcut);
  if (!exact.empty() || !starts_with_capital(shortcut)) return with_names(exact, people);
  const size_t first = character_at(shortcut, 0).size;
  const Text small = in_lower_case(shortcut.substr(0, first)).append(shortcut.substr(first));
  const Text text = with_names(entries.expansion_of(small), people);
  const std::string_view word = std::string_view(text).substr(0, text.find_first_of(" ,\n"));
  return is_one_word(word) && in_lower_case(word) == word ? capitalised(text) : text;
}

std::optional<Proposal> of_shortcut(const Place& place) {
  const std::string_view typed = place.typed;
  for (size_t at = typed.size() - std::min(typed.size(), place.entries->longest_shortcut());
       at < typed.size(); ++at) {
    if (!may_start_entry(typed, at)) continue;
    std::string_view shortcut = typed.substr(at);
    Text text = expansion_of(*place.entries, shortcut, place.context.people);
    if (trimmed(text).empty() || text == shortcut) continue;
    // The writer has asked for all of it, and the host for one line.
    if (!place.is_for_phrase && !place.is_for_bar) {
      const auto are_breaks = [](char one, char other) { return one == '\n' && other == '\n'; };
      text.erase(std::unique(text.begin(), text.end(), are_breaks), text.end());
      std::ranges::replace(text, '\n', ' ');
    }
    if (text.starts_with(shortcut)) text.erase(0, std::exchange(shortcut, {}).size());
    if (!shortcut.empty() && !place.may_replace) return std::nullopt;
    return Proposal{.text = std::move(text),
                    .source = Source::kEntry,
                    .kind = "shortcut",
                    .chance = 1,
                    .replaced = Text(shortcut),
                    .is_asked_for = true,
                    .keeps_kind = true,
                    .ends_phrase = true};
  }
  return std::nullopt;
}

struct BegunEntries {
  std::string_view letters;  // the end of the typed text
  Wiped<Text> entries;
};

// Those of which most is typed. None if they are too many.
BegunEntries find_begun_entries(const Place& place) {
  const std::string_view typed = place.typed;
  const Text folded = fold_case(typed);
  const size_t fewest = place.is_for_bar ? 1 : kFewestBytesTyped;
  for (size_t at = 0, in_folded = 0; at + fewest <= typed.size();
       at += character_at(typed, at).size, in_folded += character_at(folded, in_folded).size) {
    if (!may_start_entry(typed, at)) continue;
    const std::string_view start = std::string_view(folded).substr(in_folded);
    const EntryIndex::Keys plain = place.entries->starting(start);
    // A name may stand anywhere after the first word.
    const EntryIndex::Keys named = place.entries->with_names_starting(
        start.substr(0, std::max<size_t>(word_end(start, 0), 1)));
    if (plain.size() > kMostFitting) return {};
    BegunEntries begun{typed.substr(at), {}};
    for (const EntryIndex::Key& key : plain) begun.entries.push_back(key.text);
    for (const EntryIndex::Key& key : named.size() > kMostFitting ? named.first(0) : named) {
      Text text = with_names(key.text, place.context.people);
      if (starts_in_any_case(text, begun.letters)) begun.entries.push_back(std::move(text));
    }
    if (!begun.entries.empty()) return begun;
  }
  return {};
}

// The start of a sentence may have added a capital, and Caps Lock all of them.
bool has_case_of(std::string_view entry, std::string_view letters) {
  return (is_one_word(entry) && is_in_capitals(letters)) || entry.starts_with(letters) ||
         capitalised(entry).starts_with(letters);
}

Text rest_of_entry(std::string_view entry, std::string_view letters) {
  if (is_one_word(entry)) return rest_as_typed(entry, letters);
  size_t size = 0;
  for (size_t at = 0; at < letters.size(); at += character_at(letters, at).size)
    size += character_at(entry, size).size;
  return Text(entry.substr(size));
}

// The whole words that all go on with. Ghost text would have to guess beyond them.
Text shared_rest(const BegunEntries& begun) {
  Text shared = rest_of_entry(begun.entries.front(), begun.letters);
  for (const Text& entry : begun.entries) {
    const Text rest = rest_of_entry(entry, begun.letters);
    const auto ends_word = [](std::string_view text, size_t size) {
      return size == text.size() || text[size] == ' ' || text[size] == '\n';
    };
    auto size = static_cast<size_t>(std::ranges::mismatch(shared, rest).in1 - shared.begin());
    while (size > 0 && !(ends_word(shared, size) && ends_word(rest, size))) --size;
    shared.resize(size);
  }
  return shared;
}

// Where several entries fit, the model is left to write the usual words that they share.
bool ends_usual_word(const Place& place, std::string_view rest) {
  const Text text = Text(place.typed.substr(last_word_start(place.typed))).append(rest);
  const auto word = place.lexicon.find(std::string_view(text).substr(0, word_end(text, 0)));
  return word && word->count >= kCountOfUsualWord;
}

bool is_in_link(std::string_view entry, std::string_view letters) {
  const bool is_link =
      entry.starts_with("http://") || entry.starts_with("https://") || entry.starts_with("www.");
  return is_link || letters.find('@', 1) != letters.npos;
}

// For `count` of the entries that are begun.
Proposal of_begun(const Place& place, const BegunEntries& begun, std::string_view entry,
                  std::string_view rest, size_t count) {
  const std::string_view letters = begun.letters;
  const std::string_view lead = place.typed.substr(0, place.typed.size() - letters.size());
  const double one =
      std::min(kOneEntryStarts, kSomeEntryStarts / static_cast<double>(place.entries->size()));
  const double in_other_case = is_one_word(entry) ? kWordInOtherCase : kSnippetInOtherCase;
  Proposal proposal{.text = Text(showable(place, rest)),
                    .source = Source::kEntry,
                    .kind = "entry",
                    .chance = one * static_cast<double>(count) *
                              (has_case_of(entry, letters) ? 1 : in_other_case),
                    .begun = letters.size(),
                    // Once it is dismissed, it does not come back with its next word.
                    .id = hash_bytes(Text(tail_of(lead, kEntryPlaceBytes)).append(entry)),
                    .keeps_kind = true,
                    .ends_phrase = count == 1 && !is_one_word(entry)};
  if (letters.size() >= kTellingBytes || is_in_link(entry, letters)) {
    proposal.chance = (letters.size() >= kTellingBytes ? kSurestEntry : kLinkIsOwn) *
                      static_cast<double>(count) / static_cast<double>(begun.entries.size());
    proposal.begun = 0;
  }
  // A bar that may replace the typed letters gives them the entry's own capitals.
  if (place.is_for_bar && place.may_replace && !has_case_of(entry, letters)) {
    proposal.text = showable(place, entry);
    proposal.replaced = letters;
    proposal.ends_phrase = true;
    if (!starts_in_any_case(proposal.text, letters)) proposal.text.clear();
  }
  return proposal;
}

}  // namespace

void propose_entry(const Place& place, Proposals& proposals) {
  if (place.entries == nullptr || place.follows_word) return;
  if (auto expansion = of_shortcut(place)) return proposals.push_back(std::move(*expansion));
  const BegunEntries begun = find_begun_entries(place);
  const auto add = [&](std::string_view entry, std::string_view rest, size_t count) {
    Proposal proposal = of_begun(place, begun, entry, rest, count);
    if (proposal.text.empty()) return;
    // A bar may have room only for what two entries share.
    const auto same = std::ranges::find_if(proposals, [&](const Proposal& other) {
      return other.source == Source::kEntry && other.text == proposal.text;
    });
    if (same == proposals.end()) return proposals.push_back(std::move(proposal));
    same->chance += proposal.chance;
  };
  if (place.is_for_bar) {
    for (const Text& entry : begun.entries) {
      if (begun.letters.size() >= kFewestBytesTyped || is_one_word(entry))
        add(entry, rest_of_entry(entry, begun.letters), 1);
    }
  } else if (!begun.entries.empty()) {
    const Text rest = shared_rest(begun);
    if (begun.entries.size() == 1 || !ends_usual_word(place, rest))
      add(begun.entries.front(), rest, begun.entries.size());
  }
}

}  // namespace ec
