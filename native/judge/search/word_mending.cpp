// The part of a WordPool that finds what the typed letters may be a slip for.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/word_pool.h"
#include "sources/lexicon/run_ons.h"
#include "sources/profile/near_words.h"

namespace ec {
namespace {

constexpr size_t kMostMended = 40;
constexpr size_t kShortestBegun = 3;   // letters in which a slip is looked for before the word ends
constexpr double kMostForBegun = 13;   // one slip, and the cost of going on
constexpr double kMostForOwnWord = 8;  // one slip, or several near misses
constexpr double kOneMoreSlip = 4;
constexpr double kLeastOwnCount = 1;  // a rarer word of the lexicon is as good as unknown
constexpr double kLearned = 1e-4;     // the chance of a word that only the profile has
// The second of two words that were run together fits its place this much better than at random.
constexpr double kSecondWordFits = 20;

// Two slips are looked for only in a word that is long enough to be known despite them, and in one
// letter only a near miss.
double most_cost(size_t letters) {
  return letters < 2 ? 4.5 : letters < 3 ? 8 : letters < 5 ? 12 : letters < 8 ? 14.5 : 17;
}

}  // namespace

void WordPool::add_run_ons(const Keying& keying, double most) {
  for (const RunOn& run : find_run_ons(lexicon_, keying, costs_, most)) {
    const Lexicon::Entry first = lexicon_.entry(run.words.front());
    Text unit = Text(lead_).append(cased(first.form));
    double chance = chance_of(lead_, bare(unit), {first.form, first.count, false});
    double cost = run.cost;
    if (starts_with_capital(first.form) && !starts_with_capital(typed_)) cost += costs_.capital;
    for (const uint32_t index : std::span(run.words).subspan(1)) {
      const Lexicon::Entry next = lexicon_.entry(index);
      chance *= kSecondWordFits * next.count / lexicon_.total_count();
      if (starts_with_capital(next.form) && in_lower_case(typed_) == typed_) cost += costs_.capital;
      const bool has_capital = index == run.words.back() && has_inner_capital(typed_);
      unit.append(" ").append(
          with_apostrophes_of(apostrophe_, is_in_capitals_ ? in_capitals(next.form)
                                           : has_capital   ? capitalised(next.form)
                                                           : next.form));
    }
    if (has_apostrophe(unit) != has_apostrophe(typed_))
      cost += has_apostrophe(unit) ? costs_.apostrophe : costs_.added;
    add_unit(std::move(unit), chance * std::exp(-cost), true, cost);
  }
}

void WordPool::add_mended(const Keying& keying, double least, bool is_for_bar) {
  const double most = std::min(most_cost(key_.size()), -std::log(least));
  if (!(most > 0) || key_.empty() || keying.strokes.size() > Slips::kLongestTyped) return;
  const bool may_go_on = is_for_bar && key_.size() >= kShortestBegun;
  const Slips slips(keying, costs_);
  add_near(slips, most, may_go_on);
  Wiped<Form> own = context_words_;
  if (starts_with_capital(typed_))
    std::ranges::move(context_words(&keying.strokes.front()), std::back_inserter(own));
  for (const Form& source : own) {
    const auto [whole, begun] = slips.costs_of(key_of(source.form));
    if (whole > 0 && whole <= most) add(lead_, source, whole, true);
    if (may_go_on && begun > 0 && begun < whole && begun <= most) add(lead_, source, begun, false);
  }
  add_mended_entries(slips, most, may_go_on);
  add_mended_own_words(slips, most);
  // A bar is better filled by words with one slip more than left empty.
  if (is_for_bar && words_.size() < scene_.wanted() && key_.size() > kShortestBegun)
    add_near(slips, most + kOneMoreSlip, false);
  add_run_ons(keying, most);
}

void WordPool::add_mended_own_words(const Slips& slips, double most) {
  if (!scene_.query.recalls() || key_.size() <= kShortestBegun || lexicon_.find(typed_)) return;
  for (const auto& [word, cost] :
       find_near_words(scene_.query.memory->ngrams, slips, std::min(most, kMostForOwnWord))) {
    const auto entry = lexicon_.find(word);
    const bool is_listed = entry && entry->count >= kLeastOwnCount;
    if (is_listed || !scene_.admission.known_words().is_own(word)) continue;
    add_unit(Text(lead_).append(cased(word)), kLearned * std::exp(-cost), true, cost).source =
        Source::kProfile;
  }
}

void WordPool::add_near(const Slips& slips, double most, bool may_go_on) {
  struct Mended {
    double rank;
    uint32_t index;
    double cost;
    bool is_whole;
  };
  Wiped<Mended> found;
  for (const auto& [node, cost, used] : find_meant(lexicon_, slips, static_cast<float>(most))) {
    if (cost == 0) continue;
    const Range whole = lexicon_.forms_at(node);
    for (uint32_t index = whole.begin; index < whole.end; ++index) {
      found.push_back({std::log(lexicon_.count_of(index)) - cost, index, cost, true});
    }
    if (!may_go_on || cost + costs_.unfinished > std::min(most, kMostForBegun)) continue;
    for (const uint32_t index :
         lexicon_.commonest({whole.end, lexicon_.trie().entries(node).end}, 3)) {
      found.push_back(
          {std::log(lexicon_.count_of(index)) - cost - costs_.unfinished, index, cost, false});
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Mended::rank);
  found.resize(std::min(found.size(), kMostMended));
  for (const Mended& one : found) add_entry(lead_, one.index, one.cost, one.is_whole);
}

// The first letter has to be right.
void WordPool::add_mended_entries(const Slips& slips, double most, bool may_go_on) {
  const EntryIndex* entries = scene_.query.entries();
  if (entries == nullptr) return;
  const double chance = std::min(kRepeated, kAnyWord / static_cast<double>(entries->count_words()));
  const Text first = fold_case(typed_.substr(0, character_at(typed_, 0).size));
  for (const EntryIndex::Key& word : entries->words_starting(first)) {
    if (word.text.size() > kLongestWord || has_digit(word.text)) continue;
    const auto [whole, begun] = slips.costs_of(key_of(word.text));
    const bool is_whole = whole <= most;
    const double cost = is_whole ? whole : begun + costs_.unfinished;
    if (begun == 0 || cost > most || !(is_whole || may_go_on) || lexicon_.find(word.text)) continue;
    const Text unit = Text(lead_).append(cased(word.text));
    add_unit(unit, chance * std::exp(-cost), is_whole, cost).source = Source::kEntry;
  }
}

}  // namespace ec
