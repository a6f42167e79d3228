#include "judge/search/chooser.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text/units.h"
#include "base/text/words.h"

namespace ec {
namespace {

constexpr size_t kMostJudged = 24;
constexpr double kLeastReplacing = 1e-4;  // an empty place in the bar is better

}  // namespace

void share_out(Wiped<WordPool::Word>& words, double other) {
  double total = other;
  for (const WordPool::Word& word : words) total += word.mass;
  for (WordPool::Word& word : words) word.mass /= total;
}

Suggestions choose_words(Workspace& workspace, Search& search, const Wiped<WordPool::Word>& words,
                         size_t count) {
  const Query& query = search.query();
  const std::string_view begun = std::string_view(query.typed).substr(open_unit_start(query.typed));
  // A word that replaces the typed one is judged as if nothing of it were typed.
  std::optional<Search> before_word;
  Suggestions chosen;
  Rivals rivals(true, search.dictionary());
  for (const WordPool::Word& word :
       std::span(words).first(std::min(words.size(), kMostJudged + count))) {
    const std::string_view unit = word.unit;
    const double share = std::min(word.mass, 1.0);
    const bool replaces = !unit.starts_with(begun) || unit == begun || query.goal.is_correction();
    if (replaces && share < kLeastReplacing) continue;
    if (replaces && !before_word) {
      Query earlier = query;
      earlier.typed.resize(last_word_start(query.typed));
      before_word.emplace(workspace, std::move(earlier));
    }
    Search& judge = replaces && before_word ? *before_word : search;
    const std::string_view text = replaces ? bare(unit) : unit.substr(begun.size());
    const std::optional<Ruling> ruling = judge.judge_candidate(text);
    if (!ruling) continue;
    rivals.add(unit, share, *ruling);
    if (*ruling != Ruling::kAllowed || unit == begun || !rivals.may_show(unit, share)) continue;
    chosen.push_back(make_suggestion(judge.query().typed, text, share));
    if (replaces) chosen.back().replaced = bare(begun);
    if (chosen.size() == count) break;
  }
  return chosen;
}

}  // namespace ec
