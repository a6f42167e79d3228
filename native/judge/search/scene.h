// One place in a draft, as all that searches it shares it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "judge/policy/admission.h"
#include "judge/query/prompt.h"
#include "judge/ranking/gate.h"
#include "judge/search/constraint.h"
#include "judge/search/healing.h"
#include "judge/search/workspace.h"

namespace ec {

// What a search has come to. It runs no pass, and is run again once the missing nodes exist.
struct Found {
  Proposals proposals;
  std::vector<MissingNodes> missing = {};  // if there are any, the proposals are those so far
};

class Scene {
 public:
  // In a tail, `tokens` spell the window of the typed text, with the pieces so far.
  Scene(Workspace& workspace, Query query, std::optional<Tokens> tokens);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;

  // False where no word can be suggested, whatever the model thinks.
  bool has_room() const { return !prompt.cuts.empty() && admission.has_room(); }
  size_t wanted() const;
  const Model& model() const { return *workspace.model; }
  const Dictionary& dictionary() const { return model().language.dictionary; }
  // Whether single words are asked for, in the lexicon's language.
  bool is_for_words() const;

  // It holds for one run, since a pass may give a node's number to another.
  const Healing& healing();
  void start_run() { healing_.reset(); }

  Workspace& workspace;
  const Query query;
  const Place place;
  const bool starts_at_token;  // in a tail, unless its next token may reach back
  const Prompt prompt;
  const Gate gate;
  Admission admission;
  Wiped<WeighedMoves> weighed;  // of the phrase set

 private:
  std::optional<Healing> healing_;
};

}  // namespace ec
