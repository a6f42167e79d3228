#include "judge/policy/rivals.h"

#include <algorithm>
#include <cmath>

#include "base/text/words.h"

namespace ec {
namespace {

// A rival this likely is a word that the writer may well mean.
constexpr double kLikelyAnyway = 0.05;
// A pronoun's rivals are mostly ordinary words. Below this they are misspellings of it.
constexpr double kRealWord = 0.002;

}  // namespace

void Rivals::add(std::string_view text, double probability, Verdict verdict) {
  if (verdict != Verdict::kShown && verdict != Verdict::kPronoun && verdict != Verdict::kBlocked)
    return;
  const size_t last =
      verdict == Verdict::kShown ? 0 : dictionary_.pieces_of({}, text).back().size();
  endings_.push_back({Text(text), text.size() - last, probability, verdict});
}

// Whether `text` has a word in the place of the ending's last one.
bool Rivals::has_rival_word(const Ending& ending, std::string_view text) {
  return text.size() > ending.stem &&
         text.starts_with(std::string_view(ending.text).substr(0, ending.stem)) &&
         (ending.stem == 0 || !splits_word(text, ending.stem));
}

bool Rivals::is_likeliest(const Ending& ending) const {
  return std::ranges::none_of(endings_, [&](const Ending& other) {
    return other.verdict == Verdict::kShown && other.probability >= ending.probability &&
           has_rival_word(ending, other.text);
  });
}

double Rivals::least_for_rival(Verdict verdict) const {
  if (verdict == Verdict::kPronoun) return is_bar_ ? kRealWord : kLikelyAnyway;
  return is_bar_ ? kLikelyAnyway : INFINITY;
}

bool Rivals::may_show(std::string_view text, double probability) const {
  return std::ranges::none_of(endings_, [&](const Ending& ending) {
    if (ending.verdict == Verdict::kShown || probability >= ending.probability ||
        probability >= least_for_rival(ending.verdict) || !has_rival_word(ending, text)) {
      return false;
    }
    const bool is_near_miss = ending.text.starts_with(text) || text.starts_with(ending.text);
    return (is_bar_ && is_near_miss) || is_likeliest(ending);
  });
}

double Rivals::floor() const {
  double least = 0;
  for (const Ending& ending : endings_) {
    if (ending.verdict != Verdict::kShown && ending.stem == 0 && is_likeliest(ending)) {
      least = std::max(least, std::min(ending.probability, least_for_rival(ending.verdict)));
    }
  }
  return least;
}

}  // namespace ec
