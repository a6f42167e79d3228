#include "sources/profile/picks.h"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

constexpr size_t kLeadUnits = 2;
// The most chance that picks take from the model: those after the same lead, after the same last
// word, and anywhere once a letter is typed.
constexpr double kAfterLead = 0.2, kAfterLast = 0.1, kAnywhere = 0.05;
constexpr double kUnseenPicks = 5;
constexpr size_t kMostOfferedPicks = 4;

std::string_view last_of(std::string_view lead) { return lead.substr(lead.rfind(' ') + 1); }

}  // namespace

Text lead_of(std::string_view sentence) {
  const Text earlier = fold_case(flattened(trimmed(tail_of(sentence, kLongestPick))));
  const Wiped<std::string_view> units = units_of(earlier);
  Text lead;
  for (const auto unit : std::span(units).last(std::min(units.size(), kLeadUnits))) lead += unit;
  return Text(trimmed(lead));
}

Text text_of(const Pick& pick) {
  return pick.lead.empty() ? pick.word : pick.lead + ' ' + pick.word;
}

bool may_keep(const Pick& pick) {
  if (pick.word.empty() || std::max(pick.word.size(), pick.lead.size()) > kLongestPick)
    return false;
  // As a whole sentence: a short line with a blank looks like a contact detail, and an emoji alone
  // is no mail.
  const Text sentence = "So " + text_of(pick) + '.';
  return sentence.find('\n') == Text::npos &&
         scrub_body(sentence, {}, {}, Stage::kStored) == sentence;
}

bool may_keep(const UndoneWord& undone) { return may_keep(Pick{{}, undone.word}); }

Offers pick_offers(const Picks& picks, std::string_view before, std::string_view begun) {
  const Text lead = lead_of(last_sentence(before));
  const std::string_view letters = begun.substr(begun.starts_with(' ') ? 1 : 0);
  const auto has_lead = [&](const Pick& pick) { return pick.lead == lead; };
  const auto has_last = [&](const Pick& pick) { return last_of(pick.lead) == last_of(lead); };
  const auto with_lead = static_cast<double>(std::ranges::count_if(picks, has_lead));
  const auto with_last = static_cast<double>(std::ranges::count_if(picks, has_last));
  const double all = letters.empty() ? 0 : static_cast<double>(picks.size());
  const double per_lead = kAfterLead / (with_lead + 1), per_last = kAfterLast / (with_last + 1);
  const double per_pick = letters.empty() ? 0 : kAnywhere / (all + kUnseenPicks);

  Offers offers{1 - per_lead * with_lead - per_last * with_last - per_pick * all, 0, {}};
  const char32_t last = character_before(before, before.size()).code;
  const bool needs_space =
      begun.empty() && (is_word_character(last) || is_closing_punctuation(last));
  for (const Pick& pick : picks) {
    const double mass =
        per_pick + (has_lead(pick) ? per_lead : 0) + (has_last(pick) ? per_last : 0);
    if (mass == 0 || !starts_in_any_case(pick.word, letters)) continue;
    Text unit = Text(needs_space ? " " : begun) + rest_as_typed(pick.word, letters);
    auto same = std::ranges::find(offers.best, unit, &Offers::Offer::unit);
    if (same == offers.best.end()) same = offers.best.insert(same, {std::move(unit), 0});
    same->mass += mass;
    offers.mass += mass;
    const bool has_own_capital = !pick.lead.empty() && starts_with_capital(pick.word);
    if (has_own_capital && !letters.empty() && !starts_with_capital(letters))
      same->form = Text(begun.substr(0, begun.size() - letters.size())) + pick.word;
  }
  std::ranges::stable_sort(offers.best, std::greater(), &Offers::Offer::mass);
  offers.best.resize(std::min(offers.best.size(), kMostOfferedPicks));
  return offers;
}

}  // namespace ec
