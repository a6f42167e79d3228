#include "judge/search/completion.h"

#include <algorithm>
#include <utility>

#include "base/text/words.h"
#include "judge/search/answer.h"
#include "judge/search/greeting.h"
#include "judge/search/mid_sentence.h"

namespace ec {

Completion::Completion(Workspace& workspace, Query query)
    : workspace_(workspace), search_(make_wiped<Search>(workspace, std::move(query))) {}

Outcome Completion::run() {
  const Query& query = search_->query();
  if (query.goal.candidates > 0 || query.goal.corrects || query.only_phrases) {
    Outcome outcome = answer(workspace_, *search_);
    is_done_ = outcome.missing.empty();
    return outcome;
  }
  if (tail_) {
    std::vector<MissingNodes> missing = tail_->grow();
    // Judging the fit takes a pass, which is spent once, on the whole phrase.
    if (!missing.empty() && is_mid_sentence(query)) return {shown_, std::move(missing)};
    Outcome outcome = presentable(tail_->phrase());
    if (!outcome.missing.empty()) return {shown_, std::move(outcome.missing)};
    is_done_ = missing.empty();
    return {std::move(outcome.best), std::move(missing)};
  }

  const bool is_phrase = query.goal.style == Style::kPhrase;
  if (!start_) {
    Outcome outcome = find_start();
    is_done_ = outcome.missing.empty() && outcome.best.empty();
    if (!outcome.missing.empty() && (is_phrase || is_mid_sentence(query))) outcome.best.clear();
    if (!outcome.missing.empty() || is_done_) return outcome;
    start_ = std::move(outcome.best.front());
  }
  Outcome outcome = presentable(start_);
  if (!outcome.missing.empty()) return outcome;
  shown_ = outcome.best;
  is_done_ = !is_phrase || is_of_phrase_set(query, start_->text);
  if (!is_done_) tail_.emplace(workspace_, *search_, *start_);
  return outcome;
}

Outcome Completion::find_start() {
  const Query& query = search_->query();
  if (query.goal.style != Style::kPhrase) return answer(workspace_, *search_);
  if (query.typed.empty()) {
    Outcome greeting = greet(workspace_, *search_);
    if (!greeting.best.empty() || !greeting.missing.empty()) return greeting;
  }
  Outcome outcome = answer(workspace_, *search_);
  if (outcome.best.empty() && outcome.missing.empty() && search_->has_room()) {
    if (auto start = customary_start(*search_)) outcome.best.push_back(std::move(*start));
  }
  return outcome;
}

Outcome Completion::presentable(const std::optional<Suggestion>& suggestion) {
  const Query& query = search_->query();
  const auto is_short = [&](const Suggestion& one) {
    return search_->gate().is_too_short(one.text);
  };
  if (!suggestion || is_short(*suggestion)) return {};
  Outcome outcome{{*suggestion}, {}};
  // An entry of a phrase set is the host's own, and the model may never have seen its words.
  if (is_mid_sentence(query) && !is_of_phrase_set(query, suggestion->text)) {
    outcome = cut_to_fit(workspace_, *search_, *suggestion);
    std::erase_if(outcome.best, is_short);
  }
  if (query.goal.style != Style::kPhrase) return outcome;
  for (Suggestion& phrase : outcome.best) {
    const auto passes = [&](double chance) { return chance >= search_->gate().threshold(); };
    phrase.sure = std::max<size_t>(std::ranges::count_if(phrase.confidences, passes), 1);
  }
  return outcome;
}

}  // namespace ec
