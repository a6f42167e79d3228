// The words of the mail being answered and of the draft, once their first letter is typed.
//
// The model copies them too, but it reads only a part of a long mail, and is too sure that a rare
// word will not come.
#include <algorithm>

#include "base/text/casing.h"
#include "base/text/words.h"
#include "sources/proposers.h"

namespace ec {
namespace {

// That a given rare word of the mail starts at a place. A common one gets less, by its count.
constexpr double kRareWordRepeats = 1e-3, kRareCount = 100, kInOtherCase = 0.02;
constexpr size_t kShortestRepeated = 4, kShortestRest = 2;

}  // namespace

void propose_mail_word(const Place& place, Proposals& proposals) {
  const size_t start = last_word_start(place.typed);
  const std::string_view letters = place.typed.substr(start);
  // A bar finds them beside the lexicon's words.
  if (letters.empty() || place.follows_word || place.is_for_bar) return;
  const size_t first = proposals.size();
  const bool starts_sentence = last_sentence(place.typed.substr(0, start)).empty();
  const auto add = [&](std::string_view word) {
    if (!starts_in_any_case(word, letters) || is_literal(word)) return;
    const Text rest = with_apostrophes_of(place.typed, rest_as_typed(word, letters));
    const auto own = std::span(proposals).subspan(first);
    // Where only an ending is left, the writer is as likely to mean another form of the word.
    if (rest.size() < kShortestRest || std::ranges::find(own, rest, &Proposal::text) != own.end())
      return;
    // With no lexicon, only a name is known to be rare.
    const auto entry = place.lexicon.find(word);
    const bool may_be_rare = !place.lexicon.is_empty() || starts_with_capital(word);
    const double rarity = entry ? std::min(kRareCount / entry->count, 1.0) : 1;
    // "Gro" in mid-sentence starts a name rather than "groceries", and "sa" no "Sandy".
    const bool has_its_case = word.starts_with(letters) ||
                              (!is_in_capitals(letters) && starts_sentence) ||
                              (entry && entry->form.starts_with(letters));
    const double chance = kRareWordRepeats * rarity * rarity * (has_its_case ? 1 : kInOtherCase);
    proposals.push_back({.text = rest,
                         .source = Source::kMail,
                         .kind = "mail word",
                         .chance = may_be_rare ? chance : 0,
                         .begun = letters.size(),
                         .is_copy = true});
  };
  for (const Text& word : place.context.facts.words) add(word);
  const std::string_view draft = place.typed.substr(0, start);
  for (const Word& word : find_words(draft)) {
    if (word.end - word.begin >= kShortestRepeated) add(word.in(draft));
  }
}

}  // namespace ec
