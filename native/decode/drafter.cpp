#include "decode/drafter.h"

#include <algorithm>
#include <array>

#include "decode/model.h"
#include "memory/units.h"
#include "text/utf8.h"
#include "text/words.h"

namespace ec {
namespace {

// One more row costs about a seventh of a pass. A used guess earns less than that, to be safe, and
// what each pass earns is all that a silent drafter can waste.
constexpr double kEarnedByUse = 4;
constexpr double kEarnedByPass = 0.04;
constexpr double kLeastCredit = 4;

// Beyond this many rows a pass is reading text, and has no room.
constexpr size_t kMostWantedRows = 16;
constexpr size_t kHistoryTokens = 24;
constexpr size_t kGuessBytes = 128;

// How many tokens a match of so many units is trusted for.
struct Match {
  size_t units;
  size_t tokens;
};
constexpr std::array<Match, 3> kMatches = {{{8, 9}, {6, 6}, {4, 3}}};
constexpr double kLeastSimilarity = 0.7;
constexpr size_t kTokensByKey = 6;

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

}  // namespace

void Drafter::account(Guesses guesses) {
  credit_ += kEarnedByUse * static_cast<double>(guesses.used) - static_cast<double>(guesses.made);
  credit_ = std::min(credit_, kMostCredit);
}

void Drafter::add_guesses(Model& model, const Memory& memory, std::vector<Want>& wants) {
  if (speculation_ == Speculation::kOff || memory.era == 0 || wants.empty()) return;
  credit_ += kEarnedByPass;
  size_t rows = 0;
  for (const Want& want : wants) rows += want.chain.size();
  if (credit_ < kLeastCredit || rows > kMostWantedRows) return;

  const Want best = wants.front();
  const size_t positions = model.bundle.shape().positions;
  const size_t end = model.tree.depth(best.parent) + best.chain.size() + 2;
  const size_t most = std::min(static_cast<size_t>(credit_), positions - std::min(positions, end));
  // Where both agree, the tree holds their tokens once.
  for (const Tokens& guess : {by_text(model, memory, best), by_key(model, memory, best)}) {
    const Tokens kept = usable(model.tokenizer, guess, most);
    if (kept.empty()) continue;
    Want& want = wants.emplace_back(best);
    want.chain.insert(want.chain.end(), kept.begin(), kept.end());
    want.guessed = kept.size();
  }
}

Tokens Drafter::by_text(Model& model, const Memory& memory, const Want& want) const {
  const Text text = spell(model.tokenizer, model.tree.tokens_to(want.parent, kHistoryTokens)) +
                    spell(model.tokenizer, want.chain);
  const size_t open = open_unit_start(text);
  const History history(std::string_view(text).substr(0, open));
  for (const auto [units, tokens] : kMatches) {
    const Ngrams::Places places =
        history.places(memory.ngrams, units - 1).then(std::string_view(text).substr(open));
    if (places.count() == 0) continue;
    Tokens guess = model.tokenizer.encode(places.continuation(kGuessBytes));
    guess.resize(std::min(guess.size(), tokens));
    return guess;
  }
  return {};
}

Tokens Drafter::by_key(Model& model, const Memory& memory, const Want& want) const {
  if (speculation_ != Speculation::kTextAndKeys || want.parent == Tree::kRoot) return {};
  const State& state = model.tree.distribution(want.parent).state;
  const Wiped<Neighbour> found =
      nearest(model.kernels, memory.passages, key_of(state.values), state.values.size(), 1, false);
  if (found.empty() || found.front().similarity < kLeastSimilarity) return {};

  // The passage must go on as the text does, except that one word may stand for another.
  const Passage& passage = *found.front().passage;
  const size_t size = passage.tokens.size();
  const auto ours =
      std::ranges::mismatch(want.chain, std::span(passage.tokens).subspan(found.front().token)).in1;
  size_t next = found.front().token + static_cast<size_t>(ours - want.chain.begin());
  if (ours != want.chain.end()) {
    if (units_of(spell(model.tokenizer, Tokens(ours, want.chain.end()))).size() > 1) return {};
    for (++next; next < size && passage.starts_unit[next] == 0;) ++next;
  }
  if (next >= size) return {};
  const auto rest = std::span(passage.tokens).subspan(next, std::min(kTokensByKey, size - next));
  return {rest.begin(), rest.end()};
}

}  // namespace ec
