#include <algorithm>
#include <cmath>
#include <utility>

#include "base/hash.h"
#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/units.h"
#include "base/text/words.h"
#include "judge/search/word_pool.h"
#include "judge/search/word_proposals.h"

namespace ec {
namespace {

// That a writer presses space in the middle of a word, as in "tomor".
constexpr double kBreaksOff = 1e-4;
constexpr size_t kLongestKeptAcronym = 5;
constexpr double kCommonWord = 10;  // a count in the lexicon

bool is_in_phrase_set(const Query& query) {
  const std::string_view line = last_line(query.typed);
  return query.phrases && std::ranges::any_of(find_words(line), [&](const Word& word) {
           const std::string_view rest = line.substr(word.begin);
           return query.phrases->trie().find(rest) || query.phrases->trie().find(capitalised(rest));
         });
}

// An entry or a shortcut stays even where the lexicon has a likelier word.
bool is_own_entry(const Query& query, std::string_view word) {
  return query.entries() != nullptr && query.entries()->is_kept_as_typed(fold_case(word));
}

// "Dutton" is no slip for "Sutton": there are too many names that no lexicon has.
bool swaps_name(const Lexicon& lexicon, const KnownWords& known, const WordPlace& place,
                std::string_view meant) {
  const std::string_view word = bare(place.begun);
  if (!starts_with_capital(word) || is_in_capitals(word) || known.is_own(meant)) return false;
  const auto entry = lexicon.find(meant);
  if (!entry) return false;
  if (starts_with_capital(entry->form)) return entry->count < kCommonerThanNames;
  return entry->count < kCommonWord && !last_sentence(place.before).empty();
}

}  // namespace

Found propose_correction(Scene& scene) {
  const Query& query = scene.query;
  const KnownWords& known = scene.admission.known_words();
  if (!known.applies() || !scene.has_room() || is_no_plain_word(query.typed)) return {};
  const std::string_view word = std::string_view(query.typed).substr(last_word_start(query.typed));
  const auto entry = scene.workspace.model->lexicon.find(word);
  const bool is_possessive = entry && key_of(entry->form) != key_of(word);
  if (is_possessive || (is_in_capitals(word) && word.size() <= kLongestKeptAcronym) ||
      (!entry && known.is_own(word)) || is_in_phrase_set(query) || is_own_entry(query, word) ||
      scene.admission.is_in_span()) {
    return {};
  }
  Found found;
  const auto place = find_place(scene, open_unit_start(query.typed), found.missing);
  if (!place) return found;
  WordPool pool(scene, *place);
  pool.add_completions(true);
  const double unknown = pool.unknown_mass(true);
  double likeliest = unknown;
  for (const WordPool::Word& one : pool.ranked()) likeliest = std::max(likeliest, one.whole_mass);
  pool.add_mended(likeliest / 10, false);
  Wiped<WordPool::Word> words = pool.ranked();
  double broken_off = 0;
  for (WordPool::Word& one : words)
    broken_off += kBreaksOff * std::exchange(one.mass, one.whole_mass);
  share_out(words, unknown + broken_off);
  const auto best = std::ranges::max_element(words, {}, &WordPool::Word::mass);
  if (best == words.end() ||
      swaps_name(scene.workspace.model->lexicon, known, *place, bare(best->unit)))
    return {};
  Proposal& proposal = found.proposals.emplace_back(proposal_of_word(scene, *best, true));
  proposal.kind = "correction";
  proposal.id = hash_bytes(word);  // once undone, it is not made again at any place
  return found;
}

}  // namespace ec
