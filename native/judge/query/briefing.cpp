#include "judge/query/briefing.h"

#include <algorithm>

namespace ec {

const std::shared_ptr<const Memory>& Briefing::memory() {
  if (!memory_) memory_ = make_wiped<Memory>(memory_for(*whole_, context_->addressees));
  return memory_;
}

const std::shared_ptr<const Context>& Briefing::context(const Model& model) {
  if (with_examples_) return with_examples_;
  // They get the positions that the context leaves. The tree must hold two drafts.
  const size_t positions = std::min(model.bundle.shape().positions, model.manifest().slots / 2);
  const size_t room = positions - 1 - kDraftPositions - context_->tokens.size();
  Examples found = find_examples(memory()->ngrams, context_->folded, context_->addressees,
                                 model.tokenizer, model.manifest().context_template, room);
  if (found.tokens.empty()) return with_examples_ = context_;
  const auto longer = make_wiped<Context>(*context_);
  longer->tokens.insert(longer->tokens.begin(), found.tokens.begin(), found.tokens.end());
  examples_ = make_wiped<Examples>(std::move(found));
  return with_examples_ = longer;
}

Query Briefing::applied(const Model& model, Query query, bool with_examples) {
  query.memory = memory();
  if (with_examples) {
    query.context = context(model);
    query.examples = examples_;
  }
  return query;
}

}  // namespace ec
