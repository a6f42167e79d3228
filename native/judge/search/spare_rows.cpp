#include "judge/search/spare_rows.h"

#include <algorithm>
#include <array>
#include <utility>

#include "judge/search/blend.h"

namespace ec {
namespace {

// Beyond these, a pass waits for arithmetic with any kernels.
constexpr size_t kMostRows = 6;
// Guesses that are in the tree already take no row, so this bounds the work.
constexpr size_t kMostGuesses = 48;
constexpr double kLeastAlternative = 0.02;
// That the typed letters are tokens as they stand, and not the start of a longer one.
constexpr double kOwnTokens = 0.3;
// That the text goes on as it did earlier, by the number of tokens that it has repeated. One token
// says more where it is too rare to have usual followers.
constexpr std::array kRepeatGoesOn = {0.0, 0.08, 0.3, 0.55};
constexpr double kRareRepeatGoesOn = 0.35;

struct Repeat {
  size_t size = 0;
  Token next = 0;
};

// The longest end of the tokens that they have had before, at its last place.
Repeat repeat_in(const Tokens& tokens) {
  Repeat best;
  for (size_t next = 1; next < tokens.size(); ++next) {
    const size_t most = std::min(next, kRepeatGoesOn.size() - 1);
    size_t size = 0;
    while (size < most && tokens[next - 1 - size] == tokens[tokens.size() - 1 - size]) ++size;
    if (size >= best.size) best = {size, tokens[next]};
  }
  return best;
}

void add_guesses(Workspace& workspace, const MissingNodes& gap, std::vector<MissingNodes>& open) {
  const Tokens path = workspace.tree.tokens_through(gap);
  if (path.empty() || path.size() + 2 >= workspace.model->bundle.shape().positions) return;
  const auto add = [&](Token token, double share) {
    MissingNodes& longer = open.emplace_back(gap);
    longer.chain.push_back(token);
    longer.chance *= share;
  };
  const auto usual = workspace.model->followers.after(path);
  for (const Followers::Row& row : usual) add(row.next, row.percent / 100.0);
  // Names and terms come again in a mail, and no table has them.
  if (const auto [size, next] = repeat_in(path); size > 0)
    add(next, std::max(kRepeatGoesOn[size], usual.empty() ? kRareRepeatGoesOn : 0));
}

// How many of the gap's nodes no other gap has.
size_t new_rows(const MissingNodes& gap, std::span<const MissingNodes> others) {
  size_t rows = gap.chain.size();
  for (const MissingNodes& other : others) {
    if (other.parent != gap.parent) continue;
    const auto own = std::ranges::mismatch(gap.chain, other.chain).in1;
    rows = std::min(rows, static_cast<size_t>(gap.chain.end() - own));
  }
  return rows;
}

}  // namespace

void add_likely_tokens(Scene& scene, double chance, std::vector<MissingNodes>& likely) {
  if (scene.prompt.cuts.empty() || scene.query.only_phrases) return;
  scene.start_run();
  const Healing& healing = scene.healing();
  // Until the model has read the text before it, the fragment's own tokens are the best guess.
  if (!healing.missing.empty() && !scene.prompt.fragment.empty()) {
    Tokens tokens = tokens_with(scene.model().tokenizer, scene.prompt, scene.query.typed, {});
    likely.push_back(find_settled(scene.workspace.tree, scene.query.context->tokens, tokens));
    likely.back().chance = chance * kOwnTokens;
  }
  Blend blend(scene);
  for (const Inflow& flow : blend.open().flows) {
    for (const Blend::Step& step : blend.steps(flow, kLeastAlternative / chance))
      likely.push_back({flow.node, {step.token}, 0, chance * step.probability});
  }
}

void fill_spare_rows(Workspace& workspace, double row_cost, std::vector<MissingNodes>& missing,
                     std::span<const MissingNodes> alternatives) {
  size_t rows = 0;
  std::vector<MissingNodes> open(alternatives.begin(), alternatives.end());
  for (size_t at = 0; at < missing.size(); ++at) {
    const size_t added = new_rows(missing[at], std::span(missing).first(at));
    rows += added;
    if (rows >= kMostRows) return;
    // The profile has guessed further than a table can.
    if (added > 0 && missing[at].speculative == 0) add_guesses(workspace, missing[at], open);
  }
  for (size_t tried = 0; tried < kMostGuesses && rows < kMostRows && !open.empty(); ++tried) {
    const auto best = std::ranges::max_element(open, {}, &MissingNodes::chance);
    const double chance = best->chance;
    if (chance < row_cost) return;
    MissingNodes gap = workspace.tree.walk(best->parent, best->chain);
    gap.chance = chance;
    open.erase(best);
    const size_t added = new_rows(gap, missing);
    if (rows + added > kMostRows || chance < row_cost * static_cast<double>(added)) continue;
    if (added > 0 || gap.chain.empty()) add_guesses(workspace, gap, open);
    rows += added;
    if (added > 0) missing.push_back(std::move(gap));
  }
}

}  // namespace ec
