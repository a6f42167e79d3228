#include "judge/presenters/explanation.h"

#include <algorithm>
#include <utility>

#include "judge/presenters/mid_sentence.h"
#include "sources/mail/literals.h"

namespace ec {
namespace {

// Nothing of the text is left, not even its length or its ids.
Suggestion withheld(Source source, Verdict verdict, double confidence) {
  Suggestion nothing;
  nothing.confidences = {confidence};
  nothing.source = source;
  nothing.verdict = verdict;
  return nothing;
}

Verdict why_not_shown(const Gate& gate, const Option& option, Verdict otherwise) {
  if (!gate.opens(option)) return Verdict::kUnsure;
  if (gate.is_too_short(option.length)) return Verdict::kTooShort;
  return otherwise;
}

}  // namespace

std::shared_ptr<Judge> make_explainer(Workspace& workspace, Query query) {
  query.goal.threshold = 0;
  query.goal.min_chars = 1;
  return make_wiped<Judge>(workspace, std::move(query));
}

Suggestions explanation(Judge& explainer, const Gate& gate, const Suggestions& shown) {
  // Whether a word was proposed there would tell of the private text itself.
  if (shown.empty() && explainer.scene().admission.is_in_span())
    return {withheld(Source::kModel, Verdict::kPrivate, 0)};
  // With nothing shown, one that passes the gate has not fitted the text behind the cursor, or is
  // too unlikely for the usual search to reach.
  const Verdict otherwise = !shown.empty()                       ? Verdict::kOutranked
                            : is_mid_sentence(explainer.query()) ? Verdict::kMisfit
                                                                 : Verdict::kUnsure;
  Suggestions rest;
  for (const Ranked& ranked : explainer.admitted()) {
    Suggestion one = explainer.suggestion_of(ranked);
    one.verdict = why_not_shown(gate, ranked.option, otherwise);
    const bool is_shown = !shown.empty() && one.word_ids.front() == shown[0].word_ids.front();
    if (!is_shown) rest.push_back(std::move(one));
  }
  for (const Ranked& ranked : explainer.refused()) {
    const Proposal& proposal = ranked.proposal;
    // A profile's zeros would still tell how long its number was.
    const bool is_masked = proposal.source == Source::kProfile && has_digit(proposal.text);
    const Verdict verdict = is_masked ? Verdict::kPrivate : ranked.verdict;
    rest.push_back(withholds_text(verdict)
                       ? withheld(proposal.source, verdict, ranked.option.confidence)
                       : explainer.suggestion_of(ranked));
    rest.back().verdict = verdict;
  }
  std::ranges::stable_sort(rest, std::greater(), &Suggestion::confidence);
  rest.insert(rest.begin(), shown.begin(), shown.end());
  rest.resize(std::min(rest.size(), kMostExplained));
  return rest;
}

}  // namespace ec
