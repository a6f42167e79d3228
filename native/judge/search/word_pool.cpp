#include "judge/search/word_pool.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/casing.h"
#include "base/text/emoji.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/blend.h"
#include "sources/profile/forms.h"

namespace ec {
namespace {

constexpr size_t kCommonCompletions = 32;
// Once the model starts a word of the context, it mostly goes on to copy it.
constexpr double kCopiedShare = 0.7;
constexpr size_t kUsesOfOwnCase = 3;
// A word in capitals, or with none at the start of a sentence, is also judged as it is usually
// written.
constexpr double kOtherCase = 0.1;

// The one that the text last had, or else a straight one.
std::string_view last_apostrophe(std::string_view typed) {
  return typed.rfind("’") + 1 > typed.rfind('\'') + 1 ? "’" : "'";
}

char first_of_key(std::string_view word) {
  const auto first = static_cast<unsigned char>(word.front());
  return first < 0x80 ? static_cast<char>(first | 0x20U) : key_of(head_of(word, 4))[0];
}

}  // namespace

WordPool::WordPool(Scene& scene, const WordPlace& place)
    : workspace_(scene.workspace),
      scene_(scene),
      lexicon_(scene.workspace.model->lexicon),
      costs_(scene.workspace.model->manifest().fitted.slips),
      place_(place),
      lead_(place.begun.substr(0, place.begun.starts_with(' ') ? 1 : 0)),
      typed_(place.begun.substr(lead_.size())),
      key_(key_of(typed_)),
      offers_(Blend(scene).offers_at(place.node, place.before, place.begun)),
      starts_sentence_(last_sentence(place.before).empty()),
      is_in_capitals_(scene.prompt.capitals == Capitals::kAll || is_in_capitals(typed_)),
      apostrophe_(last_apostrophe(scene.query.typed)) {}

// The context may have a thousand words. So the first letter has to be the typed one or, given its
// stroke, a key beside that which starts a name.
Wiped<WordPool::Form> WordPool::context_words(const Stroke* first) const {
  Wiped<Form> sources;
  for (const std::string_view text :
       {std::string_view(scene_.query.context->spelled), place_.before}) {
    for (const ec::Word& place : find_words(text)) {
      const std::string_view word = place.in(text);
      const bool may_match = first != nullptr
                                 ? starts_with_capital(word) && first->is_beside(first_of_key(word))
                             : key_.empty() ? starts_with_capital(word)
                                            : first_of_key(word) == key_[0];
      if (!may_match || word.size() < 3 || word.size() > kLongestWord ||
          std::ranges::find(sources, word, &Form::form) != sources.end()) {
        continue;
      }
      const auto entry = lexicon_.find(word);
      const bool is_listed = entry && key_of(entry->form) == key_of(word);
      // The capital that starts a sentence is not the word's own.
      const bool has_own_capital =
          starts_with_capital(word) && (key_.empty() || is_in_capitals(word) ||
                                        !last_sentence(text.substr(0, place.begin)).empty());
      const Text form = is_listed && !has_own_capital ? entry->form : Text(word);
      if (std::ranges::find(sources, form, &Form::form) == sources.end())
        sources.push_back({form, is_listed ? entry->count : 0, true});
    }
  }
  return sources;
}

double WordPool::chance_of_token(Token token) const {
  return probability_of(workspace_.head, workspace_.tree.distribution(place_.node), token);
}

double WordPool::chance_of(std::string_view lead, std::string_view word, const Form& source) const {
  const Text written = Text(lead).append(word);
  const auto [token, tokens] = workspace_.word_memo.start_of(workspace_.model->tokenizer, written);
  if (tokens == 0) return 0;  // the lexicon is damaged
  double share = lexicon_.share_of_token(written, source.form, source.count, token);
  if (source.is_in_context) {
    // After a token that is a common word itself, such as " the", a rare word is no likelier.
    const auto first = tokens > 1 ? lexicon_.find(bare(workspace_.model->tokenizer.pieces()[token]))
                                  : std::nullopt;
    share = std::max(share, kCopiedShare / (1 + (first ? first->count / kCommonCount : 0)));
  }
  const bool has_its_case =
      starts_sentence_ || starts_with_capital(word) == starts_with_capital(source.form);
  // Only the model knows which words make a compound.
  if (place_.is_in_compound() && key_of(word).starts_with(key_) && key_of(word) != key_)
    return offers_.keep * chance_of_token(token) * share;
  const double anyway = (has_its_case ? kAnyWord * source.count / lexicon_.total_count() : 0) +
                        (source.is_in_context && source.count < kCommonCount ? kRepeated : 0);
  return offers_.keep * (chance_of_token(token) * share + anyway);
}

Text WordPool::cased(std::string_view form) const {
  const Text word = is_in_capitals_               ? in_capitals(form)
                    : starts_with_capital(typed_) ? capitalised(form)
                                                  : Text(form);
  return with_apostrophes_of(apostrophe_, word);
}

WordPool::Word& WordPool::add_unit(Text unit, double mass, bool is_whole, double cost) {
  auto same = std::ranges::find(words_, unit, &Word::unit);
  if (same == words_.end()) same = words_.insert(same, {std::move(unit), 0, 0});
  same->mass = std::max(same->mass, mass);
  if (is_whole && mass > same->whole_mass) {
    same->whole_mass = mass;
    same->whole_cost = cost;
  }
  return *same;
}

void WordPool::add(std::string_view lead, const Form& source, double slip_cost, bool is_whole) {
  Text word = cased(source.form);
  double chance = chance_of(lead, word, source);
  if (is_in_capitals_) {
    const bool is_recased = scene_.prompt.capitals == Capitals::kAll;
    const Text usual = starts_sentence_ ? capitalised(source.form) : source.form;
    chance += (is_recased ? 1 : kOtherCase) * chance_of(lead, usual, source);
  } else if (starts_sentence_ && !typed_.empty() && !starts_with_capital(word)) {
    chance += kOtherCase * chance_of(lead, capitalised(word), source);
  }
  double cost = slip_cost;
  if (slip_cost > 0) {
    if (starts_with_capital(word) && !starts_with_capital(typed_)) cost += costs_.capital;
    if (is_whole && has_apostrophe(word) != has_apostrophe(typed_))
      cost += has_apostrophe(word) ? costs_.apostrophe : costs_.added;
    if (!is_whole) cost += costs_.unfinished;
  } else if (!word.starts_with(typed_)) {
    const std::string_view start = head_of(word, typed_.size());
    const bool differs_in_case = fold_case(start) == fold_case(typed_);
    if (!differs_in_case && !corrects_) return;
    cost = differs_in_case                                   ? costs_.capital
           : has_apostrophe(typed_) && !has_apostrophe(word) ? costs_.added
                                                             : costs_.apostrophe;
    if (!corrects_) word = Text(typed_).append(word.substr(start.size()));
  }
  add_unit(Text(lead).append(word), chance * std::exp(-cost), is_whole, cost);
}

void WordPool::add_entry(std::string_view lead, uint32_t index, double slip_cost, bool is_whole) {
  if (slip_cost == 0) {
    if (std::ranges::find(completions_, index) != completions_.end()) return;
    completions_.push_back(index);
  }
  Lexicon::Entry entry = lexicon_.entry(index);
  if (scene_.admission.known_words().suits(entry) || fold_case(entry.form) == fold_case(typed_)) {
    add(lead, {std::move(entry.form), entry.count, false}, slip_cost, is_whole);
  } else if (slip_cost > 0) {
    add(lead, {scene_.admission.known_words().respelled(entry.form), entry.count, false}, slip_cost,
        is_whole);
  }
}

// The commonest words need not be those that the model expects here.
void WordPool::add_likely_tokens() {
  const auto prefix = workspace_.head.prefixes().find(place_.begun);
  if (!prefix) return;
  const auto typed = lexicon_.trie().find(key_);
  const Range whole = typed ? lexicon_.forms_at(*typed) : Range{};
  const Wiped<Scores::Top> top =
      workspace_.head.scores(workspace_.tree.distribution(place_.node), *prefix).top;
  for (const Scores::Top& likely : top) {
    const std::string_view piece = workspace_.model->tokenizer.pieces()[likely.token];
    const std::string_view lead = piece.substr(0, piece.starts_with(' ') ? 1 : 0),
                           start = piece.substr(lead.size());
    const auto node =
        is_letter(character_at(start, 0).code) ? lexicon_.trie().find(key_of(start)) : std::nullopt;
    if (!node) continue;
    Wiped<uint32_t> indexes = lexicon_.commonest(lexicon_.trie().entries(*node), 3);
    for (Range own = lexicon_.forms_at(*node); !own.empty(); ++own.begin)
      indexes.push_back(own.begin);
    for (const uint32_t index : indexes) {
      if (!typed_.empty()) {
        add_entry(lead, index, 0, index >= whole.begin && index < whole.end);
        continue;
      }
      Lexicon::Entry entry = lexicon_.entry(index);
      // With no letter typed, the token tells the case.
      const Text word = is_in_capitals(start)        ? in_capitals(entry.form)
                        : starts_with_capital(start) ? capitalised(entry.form)
                                                     : entry.form;
      if (word.starts_with(start) && scene_.admission.known_words().suits(entry)) {
        add_unit(Text(lead).append(cased(word)),
                 chance_of(lead, word, {std::move(entry.form), entry.count, false}), false);
      }
    }
  }
}

void WordPool::add_offers() {
  for (const Offers::Offer& offer : offers_.best) {
    // A heading or a shout gives an ordinary word no capitals of its own.
    const auto is_recased = [&] {
      const std::string_view form = bare(offer.form);
      const auto entry = lexicon_.find(bare(offer.unit));
      if (offer.source != Source::kProfile || !entry || starts_with_capital(entry->form))
        return true;
      return !is_in_capitals(form) &&
             count_uses(scene_.query.memory->ngrams, form) >= kUsesOfOwnCase;
    };
    const Text& unit = corrects_ && !offer.form.empty() && is_recased() ? offer.form : offer.unit;
    const auto same = std::ranges::find(words_, unit, &Word::unit);
    add_unit(unit, offer.mass + (same == words_.end() ? 0 : same->mass), offer.unit == place_.begun,
             unit == offer.unit ? 0 : costs_.capital)
        .source = offer.source;
  }
}

void WordPool::add_completions(bool corrects) {
  corrects_ = corrects;
  context_words_ = context_words();
  add_likely_tokens();
  if (const auto node = key_.empty() ? std::nullopt : lexicon_.trie().find(key_)) {
    const Range whole = lexicon_.forms_at(*node);
    for (uint32_t index = whole.begin; index < whole.end; ++index) add_entry(lead_, index, 0, true);
    for (const uint32_t index :
         lexicon_.commonest({whole.end, lexicon_.trie().entries(*node).end}, kCommonCompletions)) {
      add_entry(lead_, index, 0, false);
    }
  }
  const bool needs_space =
      place_.begun.empty() && !place_.before.empty() && !place_.before.ends_with('\n');
  for (const Form& source : context_words_) {
    const Text key = key_of(source.form);
    if (key.starts_with(key_)) add(needs_space ? " " : lead_, source, 0, key == key_);
  }
  add_offers();
}

Wiped<WordPool::Word> WordPool::ranked() const {
  Wiped<Word> words = words_;
  std::erase_if(words, [](const Word& word) { return !(word.mass > 0); });
  std::ranges::stable_sort(words, std::greater(), &Word::mass);
  return words;
}

double WordPool::unknown_mass(bool is_whole) const {
  if (typed_.empty()) return 0;
  const Token first = workspace_.model->tokenizer.encode(place_.begun).front();
  const size_t rest = place_.begun.size() - workspace_.model->tokenizer.pieces()[first].size();
  const double cost =
      (starts_with_capital(typed_) && !starts_sentence_ ? costs_.unknown_name : costs_.unknown) +
      costs_.unknown_letter * static_cast<double>(rest + (is_whole ? 1 : 0));
  // After " the", the model expects that word and no unknown one.
  const double unlisted = lexicon_.share_of_token(place_.begun, typed_, 1, first);
  return offers_.keep * chance_of_token(first) * std::sqrt(unlisted) * std::exp(-cost);
}

void keep_one_case(Wiped<WordPool::Word>& words) {
  Wiped<WordPool::Word> kept;
  Wiped<Text> folded;
  for (WordPool::Word& word : words) {
    Text own = fold_case(word.unit);
    if (const auto same = std::ranges::find(folded, own); same != folded.end()) {
      kept[same - folded.begin()].mass += word.mass;
    } else {
      folded.push_back(std::move(own));
      kept.push_back(std::move(word));
    }
  }
  words = std::move(kept);
  std::ranges::stable_sort(words, std::greater(), &WordPool::Word::mass);
}

void share_out(Wiped<WordPool::Word>& words, double other) {
  double total = other;
  for (const WordPool::Word& word : words) total += word.mass;
  for (WordPool::Word& word : words) word.mass /= total;
}

Proposal proposal_of_word(const Scene& scene, const WordPool::Word& word, bool replaces) {
  const std::string_view typed = scene.query.typed, unit = word.unit;
  const std::string_view begun = typed.substr(open_unit_start(typed));
  replaces = replaces || !unit.starts_with(begun) || unit == begun;
  // No pass says whether a line break follows, so any name may be meant as a signature.
  const auto entry = scene.model().lexicon.find(unit.substr(last_word_start(unit)));
  const bool is_name =
      entry && starts_with_capital(entry->form) && entry->count < kCommonerThanNames;
  return {.text = Text(replaces ? bare(unit) : unit.substr(begun.size())),
          .source = word.source,
          .kind = replaces                        ? "slip"
                  : is_emoji(bare(unit))          ? "emoji"
                  : word.source == Source::kModel ? "word"
                                                  : "offered word",
          .chance = std::min(word.mass, 1.0),
          .replaced = Text(replaces ? typed.substr(last_word_start(typed)) : ""),
          .is_recalled = word.source == Source::kProfile,
          .ends_phrase = true,
          .is_searched = true,
          .odds = {.line_ends = is_name ? 1.0 : 0}};
}

}  // namespace ec
