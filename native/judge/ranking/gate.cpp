#include "judge/ranking/gate.h"

#include <algorithm>
#include <cmath>

namespace ec {
namespace {

// The bounds of the search. A word less likely than these is seldom shown, and costs a pass.
constexpr double kLeastShortWord = 0.45, kLeastLongWord = 0.6, kLeastPiece = 0.3;
// Under a host's threshold, the search goes between these two distances below it, in log odds.
constexpr double kSearchMargin = 0.35, kMostPromoted = 1.5;
// Half a formula is of little use, so a phrase promises to follow one while it is this plausible.
constexpr double kPlausibleWord = 0.2, kPlausibleMark = 0.4;

double raised(double chance, double log_odds) {
  return log_odds == 0 ? chance : chance / (chance + (1 - chance) * std::exp(-log_odds));
}

}  // namespace

Gate::Gate(const Fitted& fitted, const Goal& goal, bool has_profile, double caution)
    : goal_(goal), limits_(is_phrase() ? fitted.phrase : fitted.cautious) {
  // Short suggestions are the surest, so a host that hides them needs a higher bar for the rest.
  const auto hidden = static_cast<double>(std::clamp<size_t>(goal.min_chars, 3, 7) - 3);
  if (has_profile) caution += limits_.with_profile;
  threshold_ = goal.threshold.value_or(
      goal.is_correction() ? fitted.correction_threshold
                           : raised(limits_.threshold, caution + limits_.longer * hidden));
}

// A host's threshold is for all.
bool Gate::passes(const Option& option) const {
  if (goal_.threshold || goal_.is_correction()) return option.confidence >= threshold_;
  // A long word that is held back can be shown after the next letter, and a short one cannot.
  const bool is_last_chance = goal_.min_chars > 2 && option.length <= goal_.min_chars;
  return option.confidence >= raised(threshold_, (option.starts_with_space ? limits_.early : 0) -
                                                     (is_last_chance ? limits_.last_chance : 0));
}

bool Gate::opens(const Option& first) const {
  if (first.words > most_words() && first.is_customary) return false;
  // A phrase promises these: what people expect, and what they would else have to look up.
  const bool is_promised = first.is_customary || first.is_copy;
  return (is_promised && is_phrase() && !goal_.threshold) || passes(first);
}

bool Gate::extends(const Option& so_far, const Option& piece) const {
  if (so_far.words + piece.words > most_words()) return false;
  if (piece.is_customary || (is_phrase() && piece.is_settled)) return true;
  double least = piece.words == 0
                     ? limits_.mark
                     : raised(limits_.word, -limits_.per_length * std::log(piece.length / 4.0));
  if (is_too_short(so_far.length)) least = raised(least, -limits_.rescue);
  if (is_phrase() && piece.is_formula)
    return piece.confidence >= std::min(least, piece.words == 0 ? kPlausibleMark : kPlausibleWord);
  Option whole = so_far;
  whole.confidence *= piece.confidence;
  whole.length += piece.length;
  whole.ends_formula = false;
  return (piece.is_formula || piece.confidence >= least) && may_end(whole);
}

bool Gate::may_end(const Option& whole) const {
  return is_phrase() ? whole.ends_formula || whole.confidence >= limits_.whole : passes(whole);
}

double Gate::least_probability(size_t length, bool follows_word) const {
  if (follows_word) return std::min(is_phrase() ? kLeastPiece : kLeastLongWord, limits_.word);
  const double fixed = length <= goal_.min_chars ? kLeastShortWord : kLeastLongWord;
  const double of_host = goal_.threshold ? raised(threshold_, -kMostPromoted) : 0;
  return std::min(std::max(fixed, of_host), raised(threshold_, -kSearchMargin));
}

}  // namespace ec
