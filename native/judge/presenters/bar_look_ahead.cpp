#include <algorithm>
#include <span>
#include <utility>

#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/presenters/bar_look_ahead.h"
#include "judge/search/word_pool.h"

namespace ec {
namespace {

constexpr size_t kMostBarRows = 8;
constexpr double kWorthABarRow = 0.03;
constexpr double kWorthABarPass = 0.2;
// A word that is meant needs its node at the next key only if it is picked.
constexpr double kPicked = 0.6;
constexpr double kSecondSpace = 0.1;

// That the typed letters are all of their word.
double chance_of_ending(Scene& scene) {
  std::vector<MissingNodes> missing;
  const auto place = find_place(scene, open_unit_start(scene.query.typed), missing);
  if (!place) return 0;
  WordPool pool(scene, *place);
  pool.add_completions(false);
  double ends = pool.unknown_mass(true), all = std::max(pool.unknown_mass(false), ends);
  for (const WordPool::Word& word : pool.ranked()) {
    all += word.mass;
    if (word.unit == place->begun) ends += word.mass;
  }
  return all > 0 ? ends / all : 0;
}

}  // namespace

std::vector<MissingNodes> missing_for_next_word(Judge& judge) {
  Scene& scene = judge.scene();
  // A confidence is of the writer's picking the word. What they will type is its source's chance.
  const auto shown =
      std::span(judge.admitted()).first(std::min(judge.admitted().size(), scene.wanted()));
  std::vector<MissingNodes> missing;
  size_t rows = 0;
  double chance = 0;
  const auto need = [&](MissingNodes gap, double probability) {
    if (probability < kWorthABarRow || rows + gap.chain.size() > kMostBarRows) return;
    chance += gap.chance = probability;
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
  const std::string_view typed = scene.query.typed;
  if (!typed.ends_with(' '))
    expect_word(0, {}, last_word_start(typed) == typed.size() ? 1 : chance_of_ending(scene));
  // Some writers put two spaces after a sentence. The first is then a token of its own.
  if (typed.ends_with(' ') && last_sentence(typed).empty()) expect_word(0, {}, kSecondSpace);
  for (const Ranked& one : shown)
    expect_word(one.proposal.replaced.size(), one.proposal.text, kPicked * one.proposal.chance);
  if (chance < kWorthABarPass) missing.clear();
  return missing;
}

}  // namespace ec
