#include "judge/policy/replacing.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/lexicon/word_shapes.h"

namespace ec {
namespace {

constexpr double kCommonWord = 10, kCommonName = 20, kEverydayWord = 100;  // counts in the lexicon

bool is_in_phrase_set(const Query& query) {
  const std::string_view line = last_line(query.typed);
  return query.phrases && std::ranges::any_of(find_words(line), [&](const Word& word) {
           const std::string_view rest = line.substr(word.begin);
           return query.phrases->trie().find(rest) || query.phrases->trie().find(capitalised(rest));
         });
}

// An entry or a shortcut stays even where the lexicon has a likelier word.
bool is_own_entry(const Query& query, std::string_view word) {
  return query.entries() != nullptr && query.entries()->is_kept_as_typed(fold_case(word));
}

// No slip gives an accent, and a digit at an end makes a unit, a format or a version.
bool has_deliberate_key(std::string_view word) {
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    const bool is_at_end = at == 0 || at + 1 == word.size();
    if (code >= 0x80 ? !is_apostrophe(code) : is_at_end && is_number(code)) return true;
  }
  return false;
}

// Also with no apostrophe, as in "dont".
bool says_no(const Lexicon& lexicon, std::string_view text) {
  return std::ranges::any_of(find_words(text), [&](const Word& place) {
    const auto is_it = [](const Lexicon::Entry& entry) { return is_negation(entry.form); };
    return is_negation(place.in(text)) ||
           std::ranges::any_of(lexicon.forms_of(place.in(text)), is_it);
  });
}

}  // namespace

bool reverses(const Model& model, std::string_view typed, std::string_view meant) {
  const Lexicon& lexicon = model.lexicon;
  const Text typed_key = key_of(typed), meant_key = key_of(meant);
  if (typed_key == meant_key) return false;
  if (differs_in_negating_prefix(lexicon, typed_key, meant_key)) return true;
  // A longer word is one that the writer has begun.
  if (meant_key.starts_with(typed_key) && meant.starts_with(typed)) return false;
  const auto entry = lexicon.find(typed);
  const bool is_everyday = entry && entry->count >= kEverydayWord;
  if (says_no(lexicon, typed) ? !says_no(lexicon, meant) : is_everyday && says_no(lexicon, meant))
    return true;
  return model.blocked.is_pronoun(typed) && model.blocked.is_pronoun(meant);
}

bool is_undone(const Query& query, std::string_view word) {
  return std::ranges::find(query.rejected, hash_bytes(word)) != query.rejected.end();
}

bool is_left_alone(const Model& model, const Query& query, const KnownWords& known) {
  const std::string_view typed = query.typed, word = typed.substr(last_word_start(typed));
  const Text key = key_of(word);
  const auto entry = model.lexicon.find(word);
  const bool is_possessive = entry && key_of(entry->form) != key;
  return is_possessive || is_undone(query, word) || has_deliberate_key(word) ||
         (!entry && (known.is_own(word) || is_stretched(model.lexicon, key))) ||
         is_in_phrase_set(query) || is_own_entry(query, word);
}

bool makes_name(const Lexicon& lexicon, const KnownWords& known, std::string_view typed,
                std::string_view meant) {
  if (starts_with_capital(typed) || !starts_with_capital(meant) || known.is_own(meant))
    return false;
  const std::string_view first = meant.substr(0, meant.find(' '));
  const auto entry = lexicon.find(first);
  const double least = key_of(typed) == key_of(first) ? kCommonName : kEverydayWord;
  return entry && (entry->count < least || (is_in_capitals(first) && first.size() > 1));
}

bool swaps_name(const Lexicon& lexicon, const KnownWords& known, std::string_view before,
                std::string_view typed, std::string_view meant) {
  if (!starts_with_capital(typed) || is_in_capitals(typed) || key_of(typed) == key_of(meant) ||
      known.is_own(meant)) {
    return false;
  }
  const NamePlace place = name_place_after(before);
  if (place == NamePlace::kAfterTitle || (place == NamePlace::kGreeting && !is_group(meant)))
    return true;
  const bool is_in_sentence = !last_sentence(before).empty();
  const std::string_view first = meant.substr(0, meant.find(' '));
  const auto entry = lexicon.find(first);
  if (!entry) return false;
  if (starts_with_capital(entry->form)) return entry->count < kCommonerThanNames;
  // An ordinary word has a capital there in a heading or a title, and so after another.
  const std::string_view ink = trimmed(before);
  const bool is_in_title = starts_with_capital(ink.substr(last_word_start(ink)));
  return is_in_sentence && (!is_in_title || entry->count < kCommonWord || first != meant);
}

}  // namespace ec
