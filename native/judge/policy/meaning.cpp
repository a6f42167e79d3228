#include "judge/policy/meaning.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/mail/contradictions.h"

namespace ec {
namespace {

// A writer who has typed this many letters of a word has chosen it.
constexpr size_t kChosenLetters = 3;

bool has_negation(std::string_view text) {
  return std::ranges::any_of(find_words(text),
                             [&](const Word& word) { return is_negation(word.in(text)); });
}

// Whether the typed letters could as well be meant the other way, as "can" could for "can't".
bool adds_decision(std::string_view letters, std::string_view word) {
  if (!is_negation(word)) return letters.empty() && is_decision(word);
  const Text folded = fold_case(word);
  const size_t stem = folded.starts_with("can") ? 3
                      : folded.ends_with("n't") ? folded.size() - 3
                                                : 0;
  return letters.size() <= stem;
}

bool was_ruled_out(const Place& place, std::string_view before, std::string_view letters,
                   std::string_view word) {
  const Facts& facts = place.context.facts;
  const Fact own = fact_of(before, word);
  if ((own.kind == FactKind::kNone && !has_digit(word)) || !facts.rules_out(own.word)) return false;
  // "Do not forget Dana" rules out nobody whom the reply is to or from.
  const People& people = place.context.people;
  if (name_place_after(before) != NamePlace::kAnywhere || people.writer.has_name(word))
    return false;
  const auto fits_too = [&](const Fact& fact) {
    return fact.kind == own.kind && !facts.rules_out(fact.word) &&
           starts_in_any_case(fact.word, letters);
  };
  if (std::ranges::any_of(facts.stated, fits_too)) return true;
  return letters.size() < kChosenLetters && !has_negation(last_sentence(before));
}

}  // namespace

bool changes_meaning(const Model& model, const Place& place, const Proposal& proposal) {
  const Text whole = Text(place.typed) + proposal.text;
  const size_t start = last_word_start(whole);
  const std::string_view before = std::string_view(whole).substr(0, start);
  const std::string_view word = std::string_view(whole).substr(start);
  const std::string_view letters = place.typed.substr(std::min(start, place.typed.size()));
  // The writer chooses from a bar, so there only a habit must give way.
  if (proposal.is_recalled && !facts_against(place, before, letters, word).empty()) return true;
  if (place.is_for_bar || word.empty()) return false;
  if (was_ruled_out(place, before, letters, word)) return true;
  if (letters.size() < kChosenLetters && place.context.facts.has_bad_news && is_cheer(word))
    return true;
  const bool decides =
      proposal.is_recalled ? adds_decision(letters, word) : letters.empty() && is_negation(word);
  // "Please do not hesitate" decides nothing.
  return decides && model.stock.fit(place.typed, proposal.text).matched < 2;
}

}  // namespace ec
