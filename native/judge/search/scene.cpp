#include "judge/search/scene.h"

#include <algorithm>
#include <utility>

#include "judge/search/reading.h"
#include "judge/search/unspaced.h"

namespace ec {

Scene::Scene(Workspace& own_workspace, Query own_query, std::optional<Tokens> tokens)
    : workspace(own_workspace),
      query(std::move(own_query)),
      place(place_of(model(), query)),
      starts_at_token(tokens && !may_end_inside_token(model(), query.typed)),
      prompt(tokens && starts_at_token
                 ? with_capitals(model().lexicon, query,
                                 prompt_after(model().tokenizer, workspace.head.prefixes(),
                                              std::move(*tokens)))
                 : read_typed(workspace, query)),
      gate(model().manifest().fitted, query.goal,
           query.memory && query.memory->ngrams.mail_count() > 0,
           query.memory ? query.memory->caution : 0),
      admission(model(), query) {}

size_t Scene::wanted() const {
  if (query.goal.explains) return kMostExplained;
  return query.follows_word ? 1 : std::clamp<size_t>(query.goal.candidates, 1, kMostCandidates);
}

bool Scene::is_for_words() const {
  return query.goal.is_for_words() && admission.known_words().applies();
}

const Healing& Scene::healing() {
  if (!healing_) {
    healing_ = prompt.cuts.empty() ? Healing() : heal(workspace, query.context->tokens, prompt);
  }
  return *healing_;
}

}  // namespace ec
