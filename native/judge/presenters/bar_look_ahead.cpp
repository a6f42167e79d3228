#include <algorithm>
#include <span>
#include <utility>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/presenters/bar_look_ahead.h"
#include "judge/search/word_place.h"

namespace ec {
namespace {

constexpr size_t kMostBarRows = 8;
constexpr double kWorthABarRow = 0.012;
constexpr double kWorthABarPass = 0.04;
constexpr double kSecondSpace = 0.1;

}  // namespace

std::vector<MissingNodes> missing_for_next_word(const Judge& judge) {
  const Scene& scene = judge.scene();
  // A confidence is of the writer's picking the word. What they will type is its source's chance.
  const auto shown =
      std::span(judge.admitted()).first(std::min(judge.admitted().size(), scene.wanted()));
  std::vector<MissingNodes> missing;
  size_t rows = 0;
  double chance = 0;
  const auto need = [&](MissingNodes gap, double probability) {
    if (probability < kWorthABarRow || rows + gap.chain.size() > kMostBarRows) return;
    chance += probability;
    rows += gap.chain.size();
    missing.push_back(std::move(gap));
  };
  // After a word comes a space, which needs no node of its own, or a mark, which does.
  const auto expect_word = [&](size_t cut, std::string_view text, double probability) {
    const auto tokens = tokens_of(scene, cut, text);
    if (!tokens || probability < kWorthABarRow) return;
    MissingNodes way = find_settled(scene.workspace.tree, scene.query.context->tokens, *tokens);
    if (!way.chain.empty()) return need(std::move(way), probability);
    if (way.parent == Tree::kRoot) return;
    // The next key's search will ask for these, and they are kept with the node.
    if (const auto space = scene.workspace.head.prefixes().find(" "))
      scene.workspace.head.scores(scene.workspace.tree.distribution(way.parent), *space);
    const Scores& scores =
        scene.workspace.head.scores(scene.workspace.tree.distribution(way.parent));
    for (const auto [token, logit] : scores.top) {
      const std::string_view piece = scene.workspace.model->tokenizer.pieces()[token];
      if (piece.size() == 1 && piece != " " && !is_word_character(character_at(piece, 0).code) &&
          !scene.workspace.tree.child(way.parent, token)) {
        need({way.parent, {token}}, probability * scores.share_of(logit));
      }
    }
  };
  double rest = 1;
  for (const Ranked& one : shown) rest -= one.proposal.chance;
  const std::string_view typed = scene.query.typed;
  if (!typed.ends_with(' ')) {
    const std::string_view word = typed.substr(last_word_start(typed));
    const bool may_end =
        word.empty() || shown.size() < scene.wanted() || scene.workspace.model->lexicon.find(word);
    expect_word(0, {}, (may_end ? 0.5 : 0.1) * rest);
  }
  // Some writers put two spaces after a sentence. The first is then a token of its own.
  if (typed.ends_with(' ') && last_sentence(typed).empty()) expect_word(0, {}, kSecondSpace);
  for (const Ranked& one : shown)
    expect_word(one.proposal.replaced.size(), one.proposal.text, one.proposal.chance);
  if (chance < kWorthABarPass) missing.clear();
  return missing;
}

}  // namespace ec
