#include "judge/search/phrase_proposals.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/query/suggestion.h"
#include "judge/search/phrase_search.h"
#include "judge/search/weighing.h"

namespace ec {
namespace {

// Even the only entry that fits may not be what the writer has in mind.
constexpr double kSurest = 0.99;
// The chance that some entry of a glossary starts at a word, and the most for any one entry.
constexpr double kGlossaryPrior = 0.02;
constexpr double kEntryPrior = 0.001;
constexpr size_t kLeastBegunCharacters = 2;
// A path with less than this share of the search's bound is not worth a pass.
constexpr double kShareWorthAPass = 0.25;

double least_worth_a_pass(const Scene& scene) {
  return kShareWorthAPass * scene.gate.least_probability(0, scene.query.follows_word);
}

Found of_closed_list(Scene& scene) {
  const Query& query = scene.query;
  const auto node = query.phrases->trie().find(query.typed);
  if (!node) return {};
  Ranking ranking = rank_entries(scene, query.typed, *node, least_worth_a_pass(scene));
  Found found{{}, std::move(ranking.missing)};
  for (const auto& [rest, probability] : ranking.entries) {
    if (rest.empty()) continue;
    found.proposals.push_back({.text = rest,
                               .source = Source::kPhrases,
                               .kind = "list",
                               .chance = kSurest * probability,
                               .id = hash_bytes(query.typed + rest),  // one Ada leaves the others
                               .ends_phrase = true});
  }
  return found;
}

// An entry that the typed text ends in the start of.
struct Begun {
  Text text;  // as the set spells it
  ByteTrie::Node node;
};

// The longest. A sentence's capital need not be the entry's.
std::optional<Begun> find_begun(const ByteTrie& trie, std::string_view typed) {
  const size_t line = typed.rfind('\n') + 1;
  for (size_t at = line; at < typed.size(); at += character_at(typed, at).size) {
    const Character first = character_at(typed, at);
    if (are_of_one_word(character_before(typed, at).code, first.code)) continue;
    for (const char32_t code : {first.code, to_lower(first.code)}) {
      Text start;
      append_utf8(start, code);
      const std::string_view rest = typed.substr(at + first.size);
      auto node = trie.find(start);
      if (node) node = trie.find(rest, *node);
      if (!node || (trie.entries(*node).size() == 1 && trie.is_entry(*node))) continue;
      if (count_characters(rest) + 1 >= kLeastBegunCharacters)
        return Begun{start.append(rest), *node};
    }
  }
  return std::nullopt;
}

// Each entry, and each start of one that ends with a word, with the chance of all that share it.
Proposals starts_of(const Scene& scene, const Ranking& ranking, double chance) {
  const Query& query = scene.query;
  const Dictionary& dictionary = scene.dictionary();
  Proposals starts;
  for (const auto& [rest, probability] : ranking.entries) {
    if (query.follows_word && splits_word(query.typed + rest, query.typed.size())) continue;
    size_t end = 0;
    for (const std::string_view piece : dictionary.pieces_of(query.typed, rest)) {
      end += piece.size();
      // An entry such as "Ada, Inc." is cut at no mark.
      const char32_t next = character_at(rest, end).code;
      if (end < rest.size() && next != ' ' && !(is_unspaced(next) && is_letter(next))) continue;
      const std::string_view text = std::string_view(rest).substr(0, end);
      if (dictionary.count_words(query.typed, text) > query.goal.most_words()) break;
      auto same = std::ranges::find(starts, text, &Proposal::text);
      if (same == starts.end()) {
        same = starts.insert(same, {.text = Text(text),
                                    .source = Source::kPhrases,
                                    .kind = "glossary",
                                    .is_formula = true,
                                    .keeps_kind = true});
      }
      same->offered = same->chance += kSurest * chance * probability;
    }
  }
  // Where the entries part, a tail goes on. Up to there they are one proposal.
  const Proposals all = starts;
  std::erase_if(starts, [&](const Proposal& start) {
    return std::ranges::any_of(all, [&](const Proposal& longer) {
      return longer.text.size() > start.text.size() && longer.text.starts_with(start.text) &&
             longer.chance == start.chance && !splits_word(longer.text, start.text.size());
    });
  });
  return starts;
}

Found of_glossary(Scene& scene) {
  const PhraseSet& phrases = *scene.query.phrases;
  const auto begun = find_begun(phrases.trie(), scene.query.typed);
  if (!begun || scene.prompt.cuts.empty()) return {};
  if (!scene.healing().missing.empty()) return {{}, scene.healing().missing};
  const double prior = std::min(kGlossaryPrior / static_cast<double>(phrases.size()), kEntryPrior) *
                       phrases.trie().entries(begun->node).size();
  const double chance = chance_once_begun(scene, begun->text.size(), prior);
  if (chance < least_worth_a_pass(scene)) return {};
  Ranking ranking =
      rank_entries(scene, begun->text, begun->node, least_worth_a_pass(scene) / chance);
  return {starts_of(scene, ranking, chance), std::move(ranking.missing)};
}

}  // namespace

Found propose_entries(Scene& scene) {
  if (continues_word(scene.query.after)) return {};
  return scene.query.only_phrases ? of_closed_list(scene) : of_glossary(scene);
}

}  // namespace ec
