#include "sources/lexicon/run_ons.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ec {
namespace {

constexpr size_t kMostRunOns = 8;
// Nearly any letters part into rare words, or into words with slips of their own. A letter in the
// space's place says more than no key at all, so it allows more of both.
constexpr double kMostInWord = 8, kMostBeforeNoKey = 3;
constexpr double kLeastCountBesideNoKey = 25, kLeastCountInRun = 0.5, kLeastCountOfShort = 200;

void keep_best(Wiped<RunOn>& runs) {
  std::ranges::stable_sort(runs, std::greater(), &RunOn::rank);
  runs.resize(std::min(runs.size(), kMostRunOns));
}

}  // namespace

Wiped<RunOn> find_run_ons(const Lexicon& lexicon, const Keying& keying, const SlipCosts& costs,
                          double most) {
  const size_t size = keying.strokes.size();
  // By the stroke at which the next word starts: the words before it, and whether no key parts
  // them.
  Wiped<std::array<Wiped<RunOn>, 2>> begun(size + 1);
  begun[0][0].push_back({{}, 0, 0});
  Wiped<RunOn> found;
  for (size_t from = 0; from < size; ++from) {
    double least = most;
    for (Wiped<RunOn>& runs : begun[from]) {
      keep_best(runs);
      for (const RunOn& run : runs) least = std::min(least, run.cost);
    }
    if (least >= most) continue;
    const Slips slips(keying, costs, from);
    const double bound =
        std::min(most - least, begun[from][0].empty() ? kMostBeforeNoKey : kMostInWord);
    for (const auto& [node, cost, used] :
         find_meant(lexicon, slips, static_cast<float>(bound), true)) {
      const Wiped<uint32_t> commonest = lexicon.commonest(lexicon.forms_at(node), 1);
      const double count = commonest.empty() ? 0 : lexicon.count_of(commonest[0]);
      if (count < (used > 2 ? kLeastCountInRun : kLeastCountOfShort)) continue;
      const bool is_plain = count >= kLeastCountBesideNoKey && cost <= kMostBeforeNoKey;
      const auto extend = [&, cost = cost](Wiped<RunOn>& longer, double gap) {
        for (size_t side = 0; side < (is_plain ? 2U : 1U); ++side) {
          for (const RunOn& run : begun[from][side]) {
            if (run.cost + cost + gap > most) continue;
            RunOn& next = longer.emplace_back(run);
            next.words.push_back(commonest[0]);
            next.cost += cost + gap;
            next.rank += std::log(count / lexicon.total_count()) - cost - gap;
          }
        }
      };
      const size_t end = from + used;
      if (end == size && from > 0) extend(found, 0);
      if (end < size && is_plain) extend(begun[end][1], costs.space);
      if (end + 1 < size) extend(begun[end + 1][0], slips.cost_as_space(used));
    }
  }
  keep_best(found);
  return found;
}

}  // namespace ec
