#include "judge/presenters/phrase.h"

#include <algorithm>
#include <utility>

#include "judge/search/spare_rows.h"

namespace ec {

Phrase::Phrase(Judge& first, size_t from, size_t count)
    : first_(first),
      from_(from),
      phrasing_(first.scene().gate, std::span(first.options()).subspan(from, count)) {}

Text Phrase::text_of(size_t steps) const {
  Text text;
  for (size_t at = 0; at < steps; ++at) {
    const size_t choice = phrasing_.steps()[at].choice;
    text += (at == 0 ? first_.admitted()[from_ + choice] : tail_[at - 1]->admitted()[choice])
                .proposal.text;
  }
  return text;
}

std::vector<MissingNodes> Phrase::grow() {
  while (phrasing_.is_growing()) {
    const size_t steps = phrasing_.steps().size();
    if (tail_.size() < steps) tail_.push_back(first_.after(text_of(steps)));
    Judge* next = tail_.back().get();
    if (next != nullptr) {
      if (Outcome outcome = next->run(); !outcome.missing.empty())
        return std::move(outcome.missing);
      withdraw_private(*next);
      if (!phrasing_.is_growing()) break;
    }
    phrasing_.extend(next != nullptr ? std::span(next->options()) : std::span<const Option>());
    if (phrasing_.steps().size() <= 1) tail_.clear();
  }
  return {};
}

void Phrase::add_alternatives(std::vector<MissingNodes>& likely) const {
  for (size_t at = 0; at < std::min(tail_.size(), phrasing_.steps().size()); ++at) {
    if (tail_[at])
      add_likely_tokens(tail_[at]->scene(), phrasing_.steps()[at].whole.confidence, likely);
  }
}

// The detector may know a span only by its end. Its start is no safer for that.
void Phrase::withdraw_private(const Judge& next) {
  if (is_given(first_.admitted()[from_ + phrasing_.steps()[0].choice].proposal.source)) return;
  const double likely = next.scene().gate.least_probability(0, true);
  for (const Ranked& piece : next.refused()) {
    if (piece.verdict != Verdict::kPrivate || piece.proposal.chance < likely) continue;
    size_t steps = phrasing_.steps().size();
    const size_t safe = first_.scene().admission.safe_size(text_of(steps) + piece.proposal.text);
    while (text_of(steps).size() > safe) phrasing_.cut(--steps);
  }
}

std::optional<Suggestion> Phrase::shown() const {
  const auto steps = std::span(phrasing_.steps()).first(phrasing_.shown());
  if (steps.empty()) return std::nullopt;
  Suggestion start = first_.suggestion_of(first_.admitted()[from_ + steps[0].choice]);
  Wiped<Milestone> milestones;
  for (const Phrasing::Step& step : steps)
    milestones.push_back({text_of(milestones.size() + 1).size(), step.whole.confidence});
  if (steps.size() == 1) return start;
  Suggestion whole = make_suggestion(first_.query().typed, text_of(steps.size()), milestones,
                                     first_.scene().dictionary());
  whole.word_ids.front() = start.word_ids.front();
  whole.source = start.source;
  return whole;
}

}  // namespace ec
