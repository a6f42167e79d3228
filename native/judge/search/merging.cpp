#include "judge/search/merging.h"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/text/words.h"

namespace ec {
namespace {

// An offer with less than this changes no other chance by enough to pay for admitting it.
constexpr double kLeastRival = 0.02;

// Whether both can be right.
bool agree(const Proposal& first, const Proposal& second) {
  const auto [shorter, longer] = std::minmax(first.text, second.text);
  return first.replaced == second.replaced && longer.starts_with(shorter) &&
         !splits_word(longer, shorter.size());
}

}  // namespace

void merge(Proposals& proposals, Proposal proposal) {
  const auto same = std::ranges::find_if(proposals, [&](const Proposal& other) {
    return other.text == proposal.text && other.replaced == proposal.replaced;
  });
  if (same == proposals.end()) return proposals.push_back(std::move(proposal));
  // It is of the source that is surer by itself.
  const auto rank = [](const Proposal& one) {
    return std::tuple(one.is_asked_for, is_given(one.source), one.keeps_kind,
                      one.is_searched ? one.chance : one.offered);
  };
  if (rank(proposal) > rank(*same)) {
    std::swap(*same, proposal);
  }
  if (proposal.odds.probability > same->odds.probability) same->odds = proposal.odds;
  same->offered = std::max(same->offered, proposal.offered);
  // Once the model has read it, a guess from its first token counts no more.
  same->chance = same->odds.probability > 0 ? std::clamp(same->odds.probability, same->offered, 1.0)
                                            : std::max(same->chance, proposal.chance);
  same->id = std::max(same->id, proposal.id);
  for (const auto flag : {&Proposal::is_attested, &Proposal::is_recalled, &Proposal::is_customary,
                          &Proposal::is_formula, &Proposal::is_copy, &Proposal::ends_phrase}) {
    (*same).*flag |= proposal.*flag;
  }
}

void give_way_to_offers(Proposals& proposals, const std::function<bool(const Proposal&)>& counts) {
  for (const Proposal& offer : proposals) {
    if (offer.offered < kLeastRival || proposals.size() == 1 || !counts(offer)) continue;
    for (Proposal& other : proposals) {
      if (!agree(offer, other)) other.rival = std::max(other.rival, offer.offered);
    }
  }
  for (Proposal& one : proposals) {
    if (one.rival == 0) continue;
    one.chance = std::max(one.offered, one.chance * (1 - one.rival));
    one.odds.plain *= 1 - one.rival;
    one.odds.margin = std::min(one.odds.margin, std::log(one.chance / one.rival + 1e-9));
  }
}

}  // namespace ec
