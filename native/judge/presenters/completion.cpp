#include "judge/presenters/completion.h"

#include <algorithm>
#include <utility>

#include "judge/presenters/explanation.h"
#include "judge/presenters/mid_sentence.h"
#include "judge/search/spare_rows.h"

namespace ec {
namespace {

Query unexplained(Query query) {
  query.goal.explains = false;
  return query;
}

// The surest of each first word, as places among the admitted.
Wiped<size_t> distinct_firsts(const Judge& judge) {
  Wiped<size_t> firsts;
  Wiped<uint64_t> ids;
  for (size_t at = 0; at < judge.admitted().size() && ids.size() < judge.scene().wanted(); ++at) {
    const uint64_t id = judge.suggestion_of(judge.admitted()[at]).word_ids.front();
    if (std::ranges::find(ids, id) != ids.end()) continue;
    ids.push_back(id);
    firsts.push_back(at);
  }
  return firsts;
}

}  // namespace

Completion::Completion(Workspace& workspace, Query query)
    : judge_(make_wiped<Judge>(workspace, unexplained(query))),
      explainer_(query.goal.explains ? make_explainer(workspace, std::move(query)) : nullptr),
      ranking_(judge_->query().goal.ranks ? make_wiped<HostRanking>(judge_->scene()) : nullptr) {}

std::vector<MissingNodes> Completion::prepare() {
  Outcome outcome = run();
  const bool shows_start = judge_->scene().place.is_for_phrase && !outcome.best.empty();
  if (!outcome.missing.empty() && !shows_start) return std::move(outcome.missing);
  prepared_ = std::move(outcome.best);
  return {};
}

Outcome Completion::run() {
  if (prepared_) return {*std::exchange(prepared_, std::nullopt)};
  const Goal& goal = judge_->query().goal;
  if (ranking_) return ranking();
  if (goal.is_correction()) return correction();
  if (goal.candidates > 0) return bar();
  if (!explainer_) return ghost_text();
  Outcome outcome = ghost_text();
  if (outcome.missing.empty() && !is_done_) outcome = ghost_text();
  if (outcome.missing.empty()) outcome.missing = explainer_->run().missing;
  is_done_ = outcome.missing.empty();
  if (!is_done_) return {{}, std::move(outcome.missing)};
  return {explanation(*explainer_, judge_->scene().gate, outcome.best)};
}

std::vector<MissingNodes> Completion::alternatives() {
  std::vector<MissingNodes> likely;
  if (ranking_) return likely;
  add_likely_tokens(judge_->scene(), 1, likely);
  if (!phrases_.empty()) phrases_.front()->add_alternatives(likely);
  return likely;
}

Outcome Completion::ranking() {
  Outcome outcome = ranking_->run();
  is_done_ = ranking_->is_done();
  return outcome;
}

Outcome Completion::correction() {
  Outcome outcome = judge_->run();
  is_done_ = outcome.missing.empty();
  if (!judge_->options().empty() && judge_->scene().gate.opens(judge_->options().front()))
    outcome.best.push_back(judge_->suggestion_of(judge_->admitted().front()));
  return outcome;
}

Outcome Completion::bar() {
  Outcome outcome = judge_->run();
  const bool has_tails = outcome.missing.empty() && judge_->query().goal.most_words() > 1;
  const Wiped<size_t> firsts = distinct_firsts(*judge_);
  for (size_t at = 0; at < firsts.size(); ++at) {
    const Ranked& first = judge_->admitted()[firsts[at]];
    if (!has_tails) {
      outcome.best.push_back(judge_->suggestion_of(first));
      continue;
    }
    if (phrases_.size() == at) phrases_.push_back(make_wiped<Phrase>(*judge_, firsts[at], 1));
    for (MissingNodes& gap : phrases_[at]->grow()) outcome.missing.push_back(std::move(gap));
    if (auto phrase = phrases_[at]->shown()) outcome.best.push_back(std::move(*phrase));
  }
  std::ranges::stable_sort(outcome.best, std::greater(), &Suggestion::confidence);
  is_done_ = outcome.missing.empty();
  return outcome;
}

Outcome Completion::ghost_text() {
  const Query& query = judge_->query();
  if (phrases_.empty()) {
    Outcome start = judge_->run();
    auto phrase = make_wiped<Phrase>(*judge_, 0, judge_->options().size());
    if (!start.missing.empty()) {
      if (!is_mid_sentence(query)) start.best = presentable(phrase->shown()).best;
      return start;
    }
    if (query.goal.style == Style::kPhrase && phrase->shown()) {
      start = presentable(phrase->shown());
      if (!start.missing.empty()) return start;
      shown_ = start.best;
      phrases_.push_back(std::move(phrase));
      return start;
    }
    phrases_.push_back(std::move(phrase));
  }
  std::vector<MissingNodes> missing = phrases_.front()->grow();
  // Judging the fit takes a pass, which is spent once, on the whole phrase.
  if (!missing.empty() && is_mid_sentence(query)) return {shown_, std::move(missing)};
  Outcome outcome = presentable(phrases_.front()->shown());
  if (!outcome.missing.empty()) return {shown_, std::move(outcome.missing)};
  is_done_ = missing.empty();
  return {std::move(outcome.best), std::move(missing)};
}

Outcome Completion::presentable(const std::optional<Suggestion>& suggestion) {
  if (!suggestion) return {};
  Scene& scene = judge_->scene();
  Outcome outcome{{*suggestion}};
  // An entry is the host's or the writer's own, and the model may never have seen its words.
  if (is_mid_sentence(scene.query) && !is_given(suggestion->source)) {
    outcome = cut_to_fit(scene, *suggestion);
    std::erase_if(outcome.best, [&](const Suggestion& one) {
      return scene.gate.is_too_short(scene.model().language.length_of(one.text));
    });
  }
  if (scene.query.goal.style != Style::kPhrase) return outcome;
  for (Suggestion& phrase : outcome.best) {
    const auto passes = [&](double chance) { return chance >= scene.gate.threshold(); };
    phrase.sure = std::max<size_t>(std::ranges::count_if(phrase.confidences, passes), 1);
  }
  return outcome;
}

}  // namespace ec
