#include "judge/judge.h"

#include <algorithm>
#include <utility>

#include "base/text/casing.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/policy/rivals.h"
#include "judge/search/correction.h"
#include "judge/search/merging.h"
#include "judge/search/model_search.h"
#include "judge/search/phrase_proposals.h"
#include "judge/search/unspaced.h"
#include "judge/search/weighing.h"
#include "judge/search/word_proposals.h"

namespace ec {
namespace {

// The ranker sees this many more proposals than are asked for, since admitting one takes time.
constexpr size_t kSpareRanked = 2;
// Room for the tokens of one more search, and for the text behind the cursor.
constexpr size_t kSparePositions = kMostSteps + 8;
// A piece is part of a stock phrase if this share of mail goes on with it.
constexpr double kFormulaShare = 0.25;
// A phrase promises a habit, or a word or number of this mail, once its source is this sure.
constexpr double kFirmCopy = 0.7;

void add(Found& all, Found more) {
  for (Proposal& proposal : more.proposals) merge(all.proposals, std::move(proposal));
  all.missing.insert(all.missing.end(), more.missing.begin(), more.missing.end());
}

}  // namespace

Found Judge::gather() {
  const Query& query = scene_.query;
  Found found;
  if (query.goal.is_correction()) return query.only_phrases ? found : propose_correction(scene_);
  if (!query.only_phrases) {
    add(found, scene_.is_for_words() ? propose_words(scene_) : propose_by_model(scene_));
    if (found.missing.empty()) add(found, propose_and_weigh(scene_));
    // Inside a span all of these but an entry would be refused, so no pass is spent on them.
    if (!found.missing.empty() && query.entries() == nullptr && scene_.admission.is_in_span())
      found = {};
  }
  if (query.phrases) add(found, propose_entries(scene_));
  return found;
}

Outcome Judge::run() {
  if (is_done_) return {};
  scene_.start_run();
  Found found = gather();
  is_done_ = found.missing.empty();
  // Only a cautious call has a use for the best so far.
  if (is_done_ || (!scene_.place.is_for_phrase && !scene_.query.follows_word))
    sift(std::move(found.proposals));
  return {{}, std::move(found.missing)};
}

void Judge::sift(Proposals proposals) {
  const Query& query = scene_.query;
  admitted_.clear();
  refused_.clear();
  options_.clear();
  give_way_to_offers(proposals, [&](const Proposal& offer) {
    return scene_.admission.admit(offer) != Verdict::kContradicted;
  });
  std::ranges::stable_sort(proposals, std::greater(), &Proposal::chance);
  const std::string_view begun = std::string_view(query.typed).substr(open_unit_start(query.typed));
  Rivals rivals(query.goal.is_for_words() || query.goal.candidates > 0, scene_.dictionary());
  size_t long_enough = 0;
  for (Proposal& proposal : proposals) {
    // A bar leaves out the words that it has shown, and works those out by their chances alone.
    const bool is_pooled = scene_.is_for_words() && proposal.source == Source::kModel;
    if (long_enough >= scene_.wanted() + (is_pooled ? 0 : kSpareRanked) && !proposal.is_customary)
      continue;
    Verdict verdict = scene_.admission.admit(proposal);
    const Text unit =
        Text(begun.substr(0, begun.size() - std::min(begun.size(), proposal.replaced.size()))) +
        proposal.text;
    rivals.add(unit, proposal.chance, verdict);
    if (proposal.text == proposal.replaced) continue;  // the typed word is a rival, but no news
    const bool has_rivals = verdict == Verdict::kShown && !is_given(proposal.source);
    if (has_rivals && !rivals.may_show(unit, proposal.chance)) verdict = Verdict::kOutranked;
    const bool is_admitted = verdict == Verdict::kShown;
    Ranked& ranked =
        (is_admitted ? admitted_ : refused_).emplace_back(Ranked{std::move(proposal), verdict});
    if (is_admitted || query.goal.explains) rank(ranked);
    long_enough += is_admitted && !scene_.gate.is_too_short(ranked.option.length) ? 1 : 0;
  }
  std::ranges::stable_sort(admitted_, std::greater(),
                           [](const Ranked& one) { return one.option.confidence; });
  for (const Ranked& ranked : admitted_) options_.push_back(ranked.option);
}

void Judge::rank(Ranked& ranked) const {
  const Proposal& proposal = ranked.proposal;
  const Model& model = scene_.model();
  const std::string_view text = proposal.text;
  Place place = scene_.place;
  // Like the model, the ranker reads text in capitals as it is usually written.
  const bool is_recased = scene_.prompt.capitals == Capitals::kAll;
  Proposal usual = proposal;
  if (is_recased) usual.text = in_lower_case(text);
  place.typed =
      tail_of(is_recased ? std::string_view(scene_.prompt.read) : place.typed, kWindowBytes);
  place.typed.remove_suffix(std::min(proposal.replaced.size(), place.typed.size()));
  const StockFit stock = model.stock.fit(place.typed, text);
  ranked.features = features_of(place, usual, stock);
  const bool is_mark = place.follows_word && find_words(text).empty();
  const bool is_stock = stock.share >= kFormulaShare;
  // Commas string whole sentences together in a script without spaces, so a phrase is one clause.
  const bool has_clause = place.follows_word && !place.dictionary.empty() &&
                          ends_clause(character_before(text, text.size()).code);
  ranked.option = {
      .confidence = confidence_of(model.manifest().ranker, proposal, ranked.features),
      .length = static_cast<uint32_t>(std::max<size_t>(
          model.language.length_of(text), proposal.is_asked_for ? scene_.query.goal.min_chars : 0)),
      .words = static_cast<uint32_t>(is_mark ? 0 : place.dictionary.count_words(place.typed, text)),
      .starts_with_space = text.starts_with(' '),
      .is_customary = proposal.is_customary,
      .is_copy = proposal.is_copy && proposal.offered >= kFirmCopy,
      .is_formula = proposal.is_formula || is_stock,
      .ends_formula =
          proposal.is_formula || proposal.is_customary || (is_stock && stock.ends_phrase),
      .ends_phrase = proposal.ends_phrase || has_clause,
      .is_settled = !is_mark && stock.is_settled()};
}

Suggestion Judge::suggestion_of(const Ranked& ranked) const {
  const Proposal& proposal = ranked.proposal;
  const std::string_view typed = scene_.query.typed;
  Suggestion suggestion =
      make_suggestion(typed.substr(0, typed.size() - proposal.replaced.size()), proposal.text,
                      ranked.option.confidence, scene_.dictionary());
  if (proposal.id != 0) std::ranges::fill(suggestion.word_ids, proposal.id);
  suggestion.replaced = proposal.replaced;
  suggestion.source = proposal.source;
  return suggestion;
}

std::shared_ptr<Judge> Judge::after(std::string_view text) const {
  if (scene_.prompt.cuts.empty()) return nullptr;
  const Model& model = scene_.model();
  Query query = scene_.query;
  Tokens tokens = tokens_with(model.tokenizer, scene_.prompt, query.typed, text);
  const size_t depth = query.context->tokens.size() + tokens.size();
  if (depth + kSparePositions > model.bundle.shape().positions) return nullptr;
  query.typed += text;
  query.follows_word = true;
  return make_wiped<Judge>(scene_.workspace, std::move(query), std::move(tokens));
}

}  // namespace ec
