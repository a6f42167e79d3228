#include "judge/search/speculator.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/workspace.h"

namespace ec {
namespace {

// One more row costs about a seventh of a pass. A used guess earns less than that, to be safe.
constexpr double kEarnedByUse = 4;
constexpr double kEarnedInSilence = 2;
constexpr double kLeastCredit = 4;

// Beyond this many rows a pass is reading text, and has no room.
constexpr size_t kMostWantedRows = 16;
constexpr size_t kHistoryTokens = 24;

// How many tokens a match of so many units, at so many places, is trusted for.
struct Match {
  size_t units;
  size_t places;
  size_t tokens;
};
constexpr std::array<Match, 3> kMatches = {{{8, 1, 9}, {6, 1, 6}, {4, 3, 3}}};
constexpr double kLeastSimilarity = 0.6;
constexpr size_t kTokensByState = 6;
constexpr size_t kNeighbours = 3;
// A nearest-neighbour scan reads every hash. So it is made only just after the text has left a
// learned passage: kLostMatch units matched, at most kMostUnitsLost units ago.
constexpr size_t kLostMatch = 6;
constexpr size_t kMostUnitsLost = 5;

Text spell(const Tokenizer& tokenizer, const Tokens& tokens) {
  Text text;
  for (const Token token : tokens) text += tokenizer.pieces()[token];
  return text;
}

// As many as a suggestion could go on through.
Tokens usable(const Tokenizer& tokenizer, Tokens tokens, size_t most) {
  const auto stops_search = [&](Token token) {
    const std::string_view piece = tokenizer.pieces()[token];
    return piece == " " || piece.find_first_of("\n0[") != piece.npos ||
           ends_sentence(character_before(piece, piece.size()).code);
  };
  tokens.erase(std::ranges::find_if(tokens, stops_search), tokens.end());
  tokens.resize(std::min(tokens.size(), most));
  return tokens;
}

// `last` is the unit after the history.
Tokens by_text(Workspace& workspace, const Memory& memory, const History& history, Text last) {
  // The last word must be whole: the tokens of a half-typed one lead nowhere.
  if (!last.empty()) last += Ngrams::kUnitEnd;
  for (const auto [units, least_places, tokens] : kMatches) {
    const Ngrams::Places places = history.places(memory.ngrams, units - 1).then(last);
    if (places.count() < least_places) continue;
    Tokens guess = workspace.model->tokenizer.encode(places.continuation(tokens));
    guess.resize(std::min(guess.size(), tokens));
    return guess;
  }
  return {};
}

bool was_in_passage(const Memory& memory, const History& history) {
  for (size_t lost = 0; lost < kMostUnitsLost; ++lost) {
    if (history.places(memory.ngrams, kLostMatch, lost).count() > 0) return true;
  }
  return false;
}

// The state after a name is near the state after any other name in its place, so this finds the
// passage again at once, where text has to match for several words first.
Tokens by_state(Workspace& workspace, const Memory& memory, const MissingNodes& gap) {
  if (gap.parent == Tree::kRoot) return {};
  const State& state = workspace.tree.distribution(gap.parent).state;
  std::optional<std::span<const Token>> agreed;
  for (const auto& [passage, token, similarity] :
       nearest(workspace.model->kernels, memory.passages, simhash_of(state.values),
               state.values.size(), kNeighbours, false)) {
    const auto next = std::span(passage->tokens).subspan(token);
    const auto [ours, theirs] = std::ranges::mismatch(gap.chain, next);
    if (similarity < kLeastSimilarity || ours != gap.chain.end()) break;
    const std::span<const Token> rest(theirs, next.end());
    if (!agreed) agreed = rest;
    agreed = {agreed->begin(), std::ranges::mismatch(*agreed, rest).in1};
  }
  if (!agreed) return {};
  const auto guess = agreed->first(std::min(agreed->size(), kTokensByState));
  return {guess.begin(), guess.end()};
}

}  // namespace

void Speculator::account(SpeculationCounts guesses) {
  credit_ += kEarnedByUse * static_cast<double>(guesses.used) - static_cast<double>(guesses.made);
  credit_ = std::min(credit_, kMostCredit);
}

void Speculator::add_speculative_nodes(Workspace& workspace, const Memory& memory,
                                       std::vector<MissingNodes>& missing) {
  if (speculation_ == Speculation::kOff || memory.forget_id == 0 || missing.empty()) return;
  size_t rows = 0;
  for (const MissingNodes& gap : missing) rows += gap.chain.size();
  if (rows > kMostWantedRows) return;

  const MissingNodes best = missing.front();
  if (std::exchange(withheld_, std::nullopt) == best.chain.front()) credit_ += kEarnedInSilence;
  const Text text =
      spell(workspace.model->tokenizer, workspace.tree.tokens_to(best.parent, kHistoryTokens)) +
      spell(workspace.model->tokenizer, best.chain);
  const size_t open = open_unit_start(text);
  const History history(std::string_view(text).substr(0, open));
  std::array<Tokens, 2> guesses{by_text(workspace, memory, history, text.substr(open)), {}};
  if (credit_ < kLeastCredit) {
    if (!guesses[0].empty()) withheld_ = guesses[0].front();
    return;
  }
  if (speculation_ == Speculation::kTextAndStates && guesses[0].size() < kTokensByState &&
      was_in_passage(memory, history)) {
    guesses[1] = by_state(workspace, memory, best);
  }

  const size_t positions = workspace.model->bundle.shape().positions;
  const size_t end = workspace.tree.depth(best.parent) + best.chain.size() + 2;
  const size_t most = std::min(static_cast<size_t>(credit_), positions - std::min(positions, end));
  // Where both agree, the tree holds their tokens once.
  for (const Tokens& guess : guesses) {
    const Tokens kept = usable(workspace.model->tokenizer, guess, most);
    if (kept.empty()) continue;
    MissingNodes& gap = missing.emplace_back(best);
    gap.chain.insert(gap.chain.end(), kept.begin(), kept.end());
    gap.speculative = kept.size();
  }
}

}  // namespace ec
