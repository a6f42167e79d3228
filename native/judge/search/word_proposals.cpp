#include "judge/search/word_proposals.h"

#include <algorithm>
#include <utility>

#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/word_pool.h"

namespace ec {
namespace {

// No next word is likelier than this, so one is looked for only if it could enter the bar.
constexpr double kLikeliestNextWord = 0.3;
constexpr double kPassedOver = 0.03;
constexpr size_t kKeysRecalled = 5;
constexpr size_t kMostProposed = 24;       // beyond those that are asked for
constexpr double kLeastInCompound = 0.05;  // nearly any word could follow a hyphen, and few do
// Below these, an empty place in the bar is better. Most letters part into some two words.
constexpr double kLeastReplacing = 1e-5, kLeastParting = 0.01;

// A writer who types past a candidate, and makes no slip, probably means another word. But many
// do not look at every key, so one that is likelier than all the rest together stays, as do the
// writer's own words.
void demote(Wiped<WordPool::Word>& words, std::string_view begun, const Wiped<Text>& passed) {
  double total = 0;
  for (const WordPool::Word& word : words) total += word.mass;
  for (WordPool::Word& word : words) {
    if (word.source == Source::kModel && 2 * word.mass < total && word.unit.starts_with(begun) &&
        std::ranges::find(passed, word.unit) != passed.end()) {
      word.mass *= kPassedOver;
    }
  }
  std::ranges::stable_sort(words, std::greater(), &WordPool::Word::mass);
}

// What the bar showed at the last few keys. It is worked out again, so that no answer depends on
// which calls came before.
Wiped<Text> passed_over(Scene& scene, const WordPlace& place) {
  Wiped<Text> passed;
  const std::string_view begun = place.begun;
  for (size_t size = std::max(begun.size() - bare(begun).size(),
                              begun.size() - std::min(begun.size(), kKeysRecalled));
       size < begun.size(); ++size) {
    if (is_continuation(begun[size])) continue;
    WordPool pool(scene, {place.before, begun.substr(0, size), place.node});
    pool.add_completions(false);
    Wiped<WordPool::Word> words = pool.ranked();
    keep_one_case(words);
    demote(words, begun.substr(0, size), passed);
    std::erase_if(words, [&](const WordPool::Word& word) { return word.unit.size() == size; });
    words.resize(std::min(words.size(), scene.wanted()));
    for (WordPool::Word& word : words) passed.push_back(std::move(word.unit));
  }
  // A withheld word was never shown, and must keep its rivals out as before.
  std::erase_if(passed, [&](std::string_view unit) {
    return !unit.starts_with(begun) || withholds_text(scene.admission.admit(
                                           {.text = Text(unit.substr(begun.size())), .kind = {}}));
  });
  return passed;
}

}  // namespace

Found propose_words(Scene& scene) {
  if (!scene.has_room() || scene.admission.is_in_span()) return {};
  const Query& query = scene.query;
  Found found;
  const auto place = find_place(scene, open_unit_start(query.typed), found.missing);
  if (!place) return found;
  const size_t wanted = scene.wanted();
  const bool corrects = query.goal.corrects && scene.admission.known_words().may_correct() &&
                        !is_no_plain_word(query.typed) && !has_inner_capital(place->begun);
  WordPool pool(scene, *place);
  pool.add_completions(corrects);
  Wiped<WordPool::Word> words = pool.ranked();
  const double unknown = pool.unknown_mass(false);
  if (corrects) {
    pool.add_mended(keying_at_cursor(query),
                    std::max(words.size() > wanted ? words[wanted].mass : 0, unknown / 50), true);
    words = pool.ranked();
  }
  keep_one_case(words);
  const bool is_begun = bare(place->begun) != " " && !place->begun.empty();
  if (is_begun) {
    share_out(words, unknown);
    if (place->is_in_compound()) {
      std::erase_if(words,
                    [&](const WordPool::Word& word) { return word.mass < kLeastInCompound; });
    }
    double listed = 0;
    for (const WordPool::Word& word : words) listed += word.mass;
    demote(words, place->begun, passed_over(scene, *place));
    share_out(words, std::max(1 - listed, 0.0));
  }

  const auto typed = std::ranges::find(words, place->begun, &WordPool::Word::unit);
  const double ends = typed == words.end() ? 0 : typed->mass;
  if (ends * kLikeliestNextWord > (words.size() > wanted ? words[wanted].mass : 0) &&
      ends > kLikeliestNextWord) {
    const auto next = find_place(scene, query.typed.size(), found.missing);
    if (next) {
      WordPool following(scene, *next);
      following.add_completions(false);
      for (const WordPool::Word& word : following.ranked()) {
        if (word.unit.starts_with(' '))
          words.push_back({Text(place->begun) + word.unit, ends * word.mass, 0});
      }
      std::ranges::stable_sort(words, std::greater(), &WordPool::Word::mass);
    }
  }
  words.resize(std::min(words.size(), kMostProposed + wanted));
  for (const WordPool::Word& word : words) {
    Proposal proposal = proposal_of_word(scene, word, false);
    const double least = count_words(proposal.text) > 1 ? kLeastParting : kLeastReplacing;
    if (proposal.replaced.empty() || proposal.chance >= least)
      found.proposals.push_back(std::move(proposal));
  }
  return found;
}

}  // namespace ec
