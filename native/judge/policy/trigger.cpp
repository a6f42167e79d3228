#include "judge/policy/trigger.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/profile/recall.h"

namespace ec {
namespace {

// Less than a host's excerpt, so that the position reads the same in one.
constexpr size_t kFarIntoMail = 400;
// Only a rare fragment counts. A likely one was often suggested a key earlier, and that the writer
// typed on must not be held against it.
constexpr double kRareFragment = 0.002;

double logit(double probability) {
  const double inside = std::clamp(probability, 1e-6, 1 - 1e-3);
  return std::log(inside / (1 - inside));
}

double sigmoid(double value) { return 1 / (1 + std::exp(-value)); }
double flag(bool is_set) { return is_set ? 1 : 0; }
double log_size(size_t size) { return std::log1p(static_cast<double>(size)); }

// None if anything but spaces follows it.
std::string_view last_word_of(std::string_view text) {
  text = text.substr(0, text.find_last_not_of(' ') + 1);
  return text.substr(last_word_start(text));
}

// Whether another word of the text starts with the fragment too.
bool has_rival(std::string_view text, std::string_view fragment, std::string_view word) {
  if (fragment.empty()) return false;
  for (size_t at = text.find(fragment); at != text.npos; at = text.find(fragment, at + 1)) {
    if (is_word_character(character_before(text, at).code)) continue;
    const std::string_view rest = text.substr(at);
    if (!rest.starts_with(word) || continues_word(rest.substr(word.size()))) return true;
  }
  return false;
}

double lowered(double threshold, double log_odds) {
  return threshold / (threshold + (1 - threshold) * std::exp(log_odds));
}

}  // namespace

Features features_of(const Odds& odds, const Support& support, const Context& context,
                     std::string_view typed, std::string_view text) {
  const size_t start = continues_word(text) ? last_word_start(typed) : typed.size();
  const std::string_view fragment = typed.substr(start);
  const Text earlier = fold_case(typed.substr(0, start));
  const Text spelled(trimmed(Text(fragment).append(text)));
  const Text phrase = fold_case(spelled);
  const Wiped<Word> words = find_words(phrase);
  const std::string_view whole =
      std::string_view(phrase).substr(0, words.empty() ? 0 : words.back().end);

  // The same phrase after the same word is a much stronger sign than the phrase alone.
  const std::string_view lead = last_word_of(earlier);
  const Text in_place = Text(lead).append(" ").append(whole);
  const bool is_repeat =
      !lead.empty() && (has_phrase(context.folded, in_place) || has_phrase(earlier, in_place));

  const Text begun = fold_case(fragment);
  const std::string_view first = words.empty() ? whole : words.front().in(phrase);

  return {1,
          logit(odds.probability),
          logit(odds.word_ends),
          std::clamp(odds.margin, -2.0, 6.0),
          std::log(std::clamp(odds.fragment / kRareFragment, 1e-5, 1.0)),
          log_size(count_characters(text)),
          log_size(std::min<size_t>(count_characters(fragment), 3)),
          static_cast<double>(count_words(text) - 1),
          flag(is_closing_punctuation(character_before(text, text.size()).code)),
          flag(text.starts_with(' ')),
          flag(head_of(spelled, 1) != head_of(phrase, 1)),
          log_size(std::min(typed.size(), kFarIntoMail)),
          flag(earlier.empty() || earlier.ends_with('\n')),
          flag(context.is_reply),
          flag(has_phrase(context.folded, whole)),
          flag(has_phrase(earlier, whole)),
          flag(is_repeat),
          flag(has_rival(context.folded, begun, first)),
          flag(has_rival(earlier, begun, first)),
          support.stock.share,
          support.stock.share > 0 ? std::log(support.stock.share) : 0,
          log_size(support.stock.matched),
          support.stock.rival,
          flag(support.is_name)};
}

double confidence_of(const Trigger& trigger, const Odds& odds, const Features& features) {
  if (trigger.direct.empty()) return odds.probability;
  const auto weigh = [&](const std::vector<double>& weights) {
    return std::inner_product(weights.begin(), weights.end(), features.begin(), 0.0);
  };
  double total = weigh(trigger.direct);
  for (const Trigger::Neuron& neuron : trigger.neurons)
    total += neuron.gain * std::tanh(weigh(neuron.weights));
  return sigmoid(total);
}

MemoryFeatures memory_features_of(const Odds& odds, double confidence, const Memory& memory,
                                  std::string_view typed, std::string_view text) {
  const Text whole = Text(typed).append(text);
  const std::string_view all = whole;
  const size_t start = continues_word(text) ? open_unit_start(typed) : typed.size();
  const Wiped<std::string_view> units = units_of(all.substr(start));
  const History before_first(all.substr(0, start));
  const Usage pair = before_first.usage(memory.ngrams, 2, typed.substr(start), units.front());
  const Usage triple = before_first.usage(memory.ngrams, 3, typed.substr(start), units.front());
  Usage last;
  if (units.size() > 1) {
    const History before_last(all.substr(0, all.size() - units.back().size()));
    last = before_last.usage(memory.ngrams, 2, {}, units.back());
  }
  const auto size = [](size_t count) { return log_size(std::min<size_t>(count, 200)); };
  return {1,
          logit(confidence),
          std::clamp(logit(odds.probability) - logit(odds.plain), -3.0, 0.0),
          flag(count_uses(memory.ngrams, bare(units.front())) > 1),
          size(pair.own),
          size(pair.rivals),
          size(triple.own),
          size(triple.rivals),
          size(last.own),
          size(last.rivals)};
}

double corrected(double confidence, const MemoryFeatures& memory_features,
                 const MemoryCorrection& weights) {
  return sigmoid(std::inner_product(weights.begin(), weights.end(), memory_features.begin(),
                                    logit(confidence)));
}

Gate::Gate(const Manifest& manifest, const Language& language, const Query& query)
    : language_(language),
      threshold_(query.goal.threshold.value_or(manifest.trigger.threshold)),
      last_chance_(threshold_),
      search_margin_(manifest.trigger.search_margin),
      min_chars_(query.goal.min_chars),
      is_phrase_(query.goal.style == Style::kPhrase) {
  if (query.goal.threshold) return;
  const Trigger& trigger = manifest.trigger;
  // Short suggestions are the surest, so a host that hides them needs a higher bar for the rest.
  double caution =
      trigger.per_min_char * static_cast<double>(std::clamp<size_t>(min_chars_, 3, 7) - 3);
  if (query.memory) caution += query.memory->caution;
  if (caution != 0) last_chance_ = threshold_ = lowered(threshold_, -caution);
  const double discount = is_phrase_ ? manifest.fitted.phrase.last_chance : trigger.last_chance;
  if (min_chars_ > 2) last_chance_ = lowered(threshold_, discount);
}

double Gate::least_confidence(std::string_view text) const {
  const size_t size = language_.length_of(text);
  // A phrase's first word may be shorter still, since its tail adds to it.
  const bool is_last_chance = is_phrase_ ? size <= min_chars_ : size == min_chars_;
  return is_last_chance ? last_chance_ : threshold_;
}

double Gate::least_probability(std::string_view text) const {
  // The trigger may judge a first word surer than the model does, so the search follows it a little
  // below the threshold. That seldom happens for later words.
  return lowered(least_confidence(text), count_words(text) > 1 ? 0 : search_margin_);
}

double Gate::least_probability() const { return lowered(last_chance_, search_margin_); }

Suggestions best_of(Suggestions all, const Trigger& trigger, const Language& language,
                    size_t count) {
  const auto worth = [&](const Suggestion& one) {
    const double chance = one.confidence();
    if (chance < kWorthExtending) return std::pair(false, chance);
    const auto saved = static_cast<double>(language.length_of(one.text) - 1);
    return std::pair(true, chance * saved - (1 - chance) * trigger.wrong_cost);
  };
  Suggestions best;
  for (Suggestion& one : all) {
    const auto rival = std::ranges::find(
        best, one.word_ids.front(), [](const Suggestion& other) { return other.word_ids.front(); });
    if (rival == best.end()) {
      best.push_back(std::move(one));
    } else if (worth(one) > worth(*rival)) {
      *rival = std::move(one);
    }
  }
  std::ranges::stable_sort(best, std::greater(), &Suggestion::confidence);
  best.resize(std::min(best.size(), count));
  return best;
}

}  // namespace ec
