#include "judge/search/answer.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/bar.h"
#include "judge/search/phrase_search.h"

namespace ec {
namespace {

// Even the only entry that fits may not be what the writer has in mind.
constexpr double kSurest = 0.99;
// The chance that some entry of a glossary starts at a word, and the most for any one entry.
constexpr double kGlossaryPrior = 0.02;
constexpr double kEntryPrior = 0.001;
constexpr size_t kLeastBegunCharacters = 2;
// A path with less than this share of the threshold is not worth a pass.
constexpr double kShareWorthAPass = 0.25;

void set_confidence(Suggestion& suggestion, double confidence) {
  std::ranges::fill(suggestion.confidences, confidence);
}

// A phrase set is the host's own text: of the guard, only the host's block list applies to it.
bool may_show(const Workspace& workspace, const Search& search, const Suggestion& suggestion) {
  const Query& query = search.query();
  const std::string_view text = suggestion.text;
  return !text.empty() && !search.gate().is_too_short(text) &&
         suggestion.confidence() >= search.gate().least_confidence(text) &&
         std::ranges::find(query.rejected, suggestion.word_ids.front()) == query.rejected.end() &&
         !workspace.model->blocked.is_blocked_by_host({query.typed, text, query.after}) &&
         !search.fit().repeats_after(text);
}

Outcome free_text(Workspace& workspace, Search& search) {
  return is_for_bar(search) ? find_candidates(workspace, search) : search.run();
}

Outcome only_entries(Workspace& workspace, Search& search) {
  const Query& query = search.query();
  const auto node = query.phrases->trie().find(query.typed);
  if (!node || continues_word(query.after)) return {};
  Ranking ranking = rank_entries(workspace, search, query.typed, *node,
                                 kShareWorthAPass * search.gate().least_probability());
  Outcome outcome{{}, std::move(ranking.missing)};
  for (const auto& [rest, probability] : ranking.entries) {
    Suggestion suggestion =
        make_suggestion(query.typed, rest, kSurest * probability, search.dictionary());
    // Dismissing one Ada must leave the others.
    std::ranges::fill(suggestion.word_ids, hash_bytes(query.typed + rest));
    if (outcome.best.size() < search.wanted() && may_show(workspace, search, suggestion)) {
      outcome.best.push_back(std::move(suggestion));
    }
  }
  return outcome;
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

// Bayes' rule between the glossary and the model, which often expects the same letters anyway.
double chance_of_entry(Workspace& workspace, const Search& search, const Begun& begun,
                       double fragment) {
  const Query& query = search.query();
  const PhraseSet& phrases = *query.phrases;
  const double prior = std::min(kGlossaryPrior / static_cast<double>(phrases.size()), kEntryPrior) *
                       phrases.trie().entries(begun.node).size();
  const auto span =
      weigh_span(workspace, query.context->tokens, search.prompt(), begun.text.size());
  return prior / (prior + fragment * (span ? span->settled : 1));
}

// Each entry, and each start of one that ends with a word, with the chance of all that share it.
Suggestions starts_of(const Search& search, const Ranking& ranking, double chance) {
  const Query& query = search.query();
  const Dictionary& dictionary = search.dictionary();
  Suggestions starts;
  for (const auto& [rest, probability] : ranking.entries) {
    size_t end = 0;
    for (const std::string_view piece : dictionary.pieces_of(query.typed, rest)) {
      end += piece.size();
      // An entry such as "Node.js" is cut at no mark.
      const char32_t next = character_at(rest, end).code;
      if (end < rest.size() && next != ' ' && !(is_unspaced(next) && is_letter(next))) continue;
      const std::string_view text = std::string_view(rest).substr(0, end);
      if (dictionary.count_words(query.typed, text) > query.goal.most_words()) break;
      auto same = std::ranges::find(starts, text, &Suggestion::text);
      if (same == starts.end())
        same = starts.insert(same, make_suggestion(query.typed, text, 0, dictionary));
      set_confidence(*same, same->confidence() + kSurest * chance * probability);
    }
  }
  return starts;
}

// Whether the text stays within an entry, or goes on after a whole one.
bool agrees(const ByteTrie& trie, ByteTrie::Node node, std::string_view text) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (trie.is_entry(node) && !continues_word(text.substr(at))) return true;
    const auto next = trie.child(node, text[at]);
    if (!next) return false;
    node = *next;
  }
  return trie.is_entry(node) || trie.child(node, ' ');
}

Outcome with_glossary(Workspace& workspace, Search& search) {
  const Query& query = search.query();
  const ByteTrie& trie = query.phrases->trie();
  const auto begun = find_begun(trie, query.typed);
  if (!begun || continues_word(query.after) || search.prompt().cuts.empty())
    return free_text(workspace, search);
  Outcome outcome = free_text(workspace, search);
  Healing healing = heal(workspace, query.context->tokens, search.prompt());
  if (!healing.missing.empty()) return {{}, std::move(healing.missing)};

  const double chance = chance_of_entry(workspace, search, *begun, healing.probability);
  const double least = kShareWorthAPass * search.gate().least_probability();
  Ranking ranking;
  if (chance >= least) {
    ranking = rank_entries(workspace, search, begun->text, begun->node, least / chance);
  }
  outcome.missing.insert(outcome.missing.end(), ranking.missing.begin(), ranking.missing.end());

  Suggestions all = starts_of(search, ranking, chance);
  for (Suggestion& own : outcome.best) {
    if (!own.replaced.empty() || !agrees(trie, begun->node, own.text))
      set_confidence(own, own.confidence() * (1 - chance));
    const auto same = std::ranges::find(all, own.text, &Suggestion::text);
    if (same == all.end()) {
      all.push_back(std::move(own));
    } else {
      const double both = same->confidence() + (1 - chance) * own.confidence();
      set_confidence(*same, std::max(both, own.confidence()));
    }
  }
  std::erase_if(all, [&](const Suggestion& one) {
    return one.replaced.empty() && !may_show(workspace, search, one);
  });
  outcome.best = best_of(std::move(all), workspace.model->manifest().trigger,
                         workspace.model->language, search.wanted());
  return outcome;
}

}  // namespace

bool is_of_phrase_set(const Query& query, std::string_view text) {
  if (!query.phrases || query.only_phrases) return query.only_phrases;
  const auto begun = find_begun(query.phrases->trie(), query.typed);
  return begun && agrees(query.phrases->trie(), begun->node, text);
}

Outcome answer(Workspace& workspace, Search& search) {
  const Query& query = search.query();
  if (query.goal.is_correction())
    return query.only_phrases ? Outcome{} : find_correction(workspace, search);
  if (!query.phrases) return free_text(workspace, search);
  return query.only_phrases ? only_entries(workspace, search) : with_glossary(workspace, search);
}

}  // namespace ec
