#include "judge/search/readings.h"

#include <algorithm>
#include <cmath>

#include "base/text/casing.h"
#include "base/text/units.h"
#include "base/text/words.h"
#include "judge/policy/replacing.h"
#include "judge/search/word_pool.h"

namespace ec {
namespace {

// These bound the rows of a pass.
constexpr size_t kMostReadings = 5;
constexpr double kWorthReadingLead = 6;
// That a writer presses space in the middle of a word, as in "tomor".
constexpr double kBreaksOff = 1e-4;
constexpr size_t kLongestKeptAcronym = 5;
// Below this cost a touch, or the writer's haste, speaks for the slip.
constexpr double kEvidentMiss = 4.5;
constexpr double kLeastMass = 1e-25;

bool is_forbidden(const Scene& scene, const WordPlace& place, const WordPool::Word& word) {
  const Lexicon& lexicon = scene.model().lexicon;
  const KnownWords& known = scene.admission.known_words();
  const std::string_view typed = bare(place.begun), meant = bare(word.unit);
  return reverses(scene.model(), typed, meant) || makes_name(lexicon, known, typed, meant) ||
         (word.whole_cost > kEvidentMiss && swaps_name(lexicon, known, place.before, typed, meant));
}

// "Were" may start a question, and "We're" anything else.
bool needs_next_word(const Lexicon& lexicon, std::string_view typed, std::string_view meant) {
  if (key_of(typed) != key_of(meant)) return false;
  const auto plain = lexicon.find(typed), other = lexicon.find(meant);
  return plain && other && plain->count > other->count;
}

// Whether a space has taken the place of the letter before the typed word's inner capital.
bool parts_at_capital(std::string_view typed, std::string_view meant) {
  const size_t last = last_word_start(meant);
  return last > 0 && starts_with_capital(meant.substr(last)) &&
         key_of(meant).size() == key_of(typed).size();
}

}  // namespace

Readings find_readings(Scene& scene, const WordPlace& place, const Keying& keying,
                       const Scope& scope) {
  const std::string_view letters = bare(place.begun);
  const WordAsTyped typed(scene, place, keying, scope.hides_word);
  Readings readings{typed.reading(Text(place.begun), 0)};
  const bool is_acronym = is_in_capitals(letters) && letters.size() <= kLongestKeptAcronym &&
                          scene.prompt.capitals != Capitals::kAll;
  // A name in code has inner capitals. So has a word after a missed space, but only thumbs miss so.
  const bool has_inner = has_inner_capital(letters);
  if (is_acronym || (has_inner && !keying.has_touches() && keying.haste < 0.5) ||
      is_left_alone(scene.model(), scene.query, scene.admission.known_words()))
    return readings;
  WordPool pool(scene, place);
  pool.add_completions(true);
  double as_typed = 0, broken_off = 0;
  for (const WordPool::Word& word : pool.ranked()) {
    if (word.unit == place.begun) {
      as_typed = word.whole_mass;
    } else if (word.unit.starts_with(place.begun)) {
      broken_off += kBreaksOff * word.mass;
    }
  }
  if (!readings[0].is_known) {
    readings[0].apart = broken_off;
    // The estimate for an unknown word is rough, and the model may think far less of it.
    as_typed = std::max(pool.unknown_mass(true) * std::exp(-kWorthReadingLead), broken_off);
  }
  const double least = std::max(as_typed * std::exp(-scope.lead), kLeastMass);
  pool.add_mended(keying, least, false);
  Wiped<WordPool::Word> words = pool.ranked();
  std::ranges::stable_sort(words, std::greater(), &WordPool::Word::whole_mass);
  std::erase_if(words, [&](const WordPool::Word& word) {
    return word.unit == place.begun || (has_inner && !parts_at_capital(letters, bare(word.unit)));
  });
  for (const WordPool::Word& word : words) {
    const double floor = std::max(least, words[0].whole_mass * std::exp(-kWorthReadingLead));
    if (readings.size() > kMostReadings || word.whole_mass < floor) break;
    Reading& reading = readings.emplace_back(typed.reading(word.unit, word.whole_cost));
    reading.source = word.source;
    reading.is_forbidden =
        is_forbidden(scene, place, word) ||
        (!scope.has_next_word && needs_next_word(scene.model().lexicon, letters, bare(word.unit)));
  }
  return readings;
}

Readings find_joined(Scene& scene, const WordPlace& place, std::string_view spaced,
                     const Keying& keying) {
  const Text first(spaced.substr(0, spaced.find(' ')));
  if (keying.strokes.size() > Slips::kLongestTyped || is_undone(scene.query, first) ||
      is_undone(scene.query, spaced.substr(first.size() + 1)))
    return {};
  WordPool pool(scene, place);
  const SlipCosts& costs = scene.model().manifest().fitted.slips;
  pool.add_near(Slips(keying, costs), costs.added_near, false);
  const Wiped<WordPool::Word> words = pool.ranked();
  if (words.empty()) return {};
  const WordPlace as_typed{place.before, spaced, place.node};
  Reading whole =
      WordAsTyped(scene, as_typed, keying, false).reading(words[0].unit, words[0].whole_cost);
  whole.is_forbidden = is_forbidden(scene, as_typed, words[0]);
  return {whole};
}

}  // namespace ec
