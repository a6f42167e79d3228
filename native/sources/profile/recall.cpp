#include "sources/profile/recall.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/bytes.h"
#include "base/text/casing.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

using Places = Ngrams::Places;

// The lengths of the n-grams' contexts, in units.
constexpr std::array<size_t, 8> kOrders = {1, 2, 3, 4, 6, 8, 12, 16};
constexpr double kMostRepeats = 30;
constexpr double kUsualSize = 10'000, kLeastSize = 1'000;  // of a profile, in units
constexpr double kUsualSimilarity = 0.6, kUsualRepetition = 0.2;
constexpr size_t kNeighbours = 16;
constexpr size_t kNeighbourLead = 3;  // units

// A long run that has often gone on in the same way is a formula, and each repeat adds this much.
double repeat_weight(const MemoryWeights& fitted, double units, double share, double uncertainty) {
  const auto [factor, of_units, of_share, of_uncertainty] = fitted.repeat;
  return factor * std::pow(units / 6, of_units) * std::pow(share, of_share) *
         std::pow(uncertainty, of_uncertainty);
}

constexpr size_t kHistoryBytes = 160;
constexpr size_t kLongestUnit = 32;
constexpr size_t kShareParts = 4;
constexpr size_t kOfferParts = 8;
constexpr size_t kMostOffers = 6;
constexpr size_t kRecentAnswers = 48;
// What a use of a word counts for where it is typed in another case: with a sentence's capital or
// all in capitals, without its own capital, and with one that it does not have.
constexpr double kUsualCapital = 0.3, kDroppedCapital = 0.1, kAddedCapital = 0.02;
// The first bytes of most emoji.
constexpr std::string_view kEmojiStart = " \xF0\x9F";

double real(size_t count) { return static_cast<double>(count); }

Places ending(const Places& places, std::string_view rest) {
  return places.then(Text(rest) += Ngrams::kUnitEnd);
}

// A hidden state stands for all the text before it, so the audience must allow the way to it.
bool may_vote(const Ngrams& ngrams, const Neighbour& one) {
  const std::string_view body = one.passage->mail->body;
  const History history(body.substr(0, one.passage->offsets[one.token]));
  const Places lead = history.places(ngrams, std::min(history.size(), kNeighbourLead));
  return ending(lead, one.passage->unit_at(one.token)).count() > 0;
}

double commonest_share(const Places& places) {
  size_t most = 0;
  for (const auto rest : places.sample(kShareParts))
    most = std::max(most, ending(places, rest).count());
  return std::max(real(most) / real(places.count()), 1.0 / kShareParts);
}

// Adds what follows at a fair share of the places.
void add_common(const Places& places, Wiped<std::string_view>& rests) {
  for (const std::string_view rest : places.sample(kOfferParts)) {
    if (std::ranges::find(rests, rest) != rests.end()) continue;
    if (ending(places, rest).count() * kOfferParts >= places.count()) rests.push_back(rest);
  }
}

// The sources, each with its weight for one place.
struct Evidence {
  explicit Evidence(const MemoryWeights& weights) : fitted(weights) {}

  const MemoryWeights& fitted;
  double weight = 1;
  double per_use = 0;
  std::vector<std::pair<Places, double>> runs;
  Wiped<std::pair<std::string_view, double>> neighbours;

  void add_runs(const Ngrams& ngrams, const History& history, double base, double uncertainty) {
    for (size_t order = 0; order < kOrders.size(); ++order) {
      const size_t units = kOrders[order];
      const Places all = history.places(ngrams, units);
      const double count = real(all.count());
      if (count == 0) break;
      const double share = commonest_share(all);
      const double repeats = std::min(count, kMostRepeats);
      const double agreement =
          std::log(repeats) * std::log(real(units)) * (share - 1.0 / kShareParts);
      const double own =
          std::exp(base + fitted.orders[order] + fitted.per_log_count * std::log(count) +
                   fitted.per_log_share * std::log(share) + fitted.per_agreement * agreement) +
          (repeats - 1) * repeat_weight(fitted, real(units), share, uncertainty);
      runs.emplace_back(all, own / count);
      weight += own;
    }
  }

  void add_words(const Ngrams& ngrams, double base) {
    const double own = std::exp(base + fitted.words);
    weight += own;
    per_use = own / real(ngrams.everywhere().count());
  }

  void add_neighbours(const Wiped<Neighbour>& found, double base) {
    if (found.empty()) return;
    const double best = found.front().similarity;
    const auto closeness = [&](const Neighbour& one) {
      return std::exp(fitted.neighbour_falloff * (one.similarity - best));
    };
    double sum = 0;
    for (const Neighbour& one : found) sum += closeness(one);
    const double own =
        std::exp(base + fitted.neighbours + fitted.per_similarity * (best - kUsualSimilarity));
    weight += own;
    for (const Neighbour& one : found) {
      neighbours.emplace_back(one.passage->unit_at(one.token), own * closeness(one) / sum);
    }
  }

  // The chance of the units that start with `begun`, and the likely ones that several mails have.
  Offers offers_for(const Ngrams& ngrams, const Text& begun) const {
    Wiped<std::string_view> rests;
    Wiped<Text> units;
    Wiped<Places> agreeing;
    double mass = 0;
    for (const auto& [places, each] : runs) {
      mass += each * real(agreeing.emplace_back(places.then(begun)).count());
      add_common(agreeing.back(), rests);
    }
    if (begun.empty() || begun == " ") {
      mass += per_use * real(ngrams.everywhere().then(begun).count());
      // No letter of an emoji is ever typed, so the usual ones are weighed everywhere.
      Wiped<std::string_view> ends;
      add_common(ngrams.everywhere().then(kEmojiStart), ends);
      for (const std::string_view end : ends) units.push_back(Text(kEmojiStart).append(end));
    } else {
      for (const Form start(ngrams, bare(begun)); const Places& places : start.places) {
        mass += per_use * real(places.count());
        add_common(places, rests);
      }
    }
    for (const std::string_view rest : rests) units.push_back(begun + Text(rest));
    for (const auto& [unit, each] : neighbours) {
      if (!unit.starts_with(begun)) continue;
      mass += each;
      units.emplace_back(unit);
    }
    std::ranges::sort(units);
    units.erase(std::unique(units.begin(), units.end()), units.end());

    Offers offers{1 / weight, mass / weight, {}};
    for (const Text& unit : units) {
      if (static_cast<uint8_t>(unit.front()) < ' ') continue;
      if (!is_repeated(ngrams, bare(unit))) continue;
      double own = per_use * real(form_of(ngrams, bare(unit)).count());
      const std::string_view rest = std::string_view(unit).substr(begun.size());
      for (size_t at = 0; at < runs.size(); ++at)
        own += runs[at].second * real(ending(agreeing[at], rest).count());
      for (const auto& [other, each] : neighbours) own += other == unit ? each : 0;
      offers.best.push_back({unit, own / weight});
    }
    return offers;
  }
};

void keep_best(Wiped<Offers::Offer>& offers) {
  std::ranges::sort(offers, [](const Offers::Offer& a, const Offers::Offer& b) {
    return a.mass != b.mass ? a.mass > b.mass : a.unit < b.unit;
  });
  offers.resize(std::min(offers.size(), kMostOffers));
}

// `letters` are typed after `before`, where the mail has `learned`.
double case_weight(std::string_view before, std::string_view letters, std::string_view learned) {
  if (in_lower_case(letters) == letters && in_lower_case(learned) == learned) return 1;
  if (letters == learned || (starts_with_capital(letters) && starts_with_capital(learned) &&
                             is_in_capitals(letters) == is_in_capitals(learned))) {
    return 1;
  }
  if (is_in_capitals(letters)) return kUsualCapital;
  if (!starts_with_capital(letters)) return kDroppedCapital;
  return last_sentence(before).empty() && !is_in_capitals(learned) ? kUsualCapital : kAddedCapital;
}

// Adds those of one learned form of the typed letters, so that they go on from those letters.
void add_as_typed(Offers& offers, Offers found, const Ngrams& ngrams, std::string_view before,
                  const Text& begun, double weight) {
  const std::string_view letters = begun == " " ? std::string_view() : bare(begun);
  const Text typed = Text(before) + begun;
  const auto add = [&](std::string_view lead, std::string_view word, double mass, bool is_name) {
    const Text unit = letters.empty() ? Text(lead) : begun;
    offers.best.push_back({unit + with_apostrophes_of(typed, rest_as_typed(word, letters)),
                           weight * mass,
                           is_name ? with_apostrophes_of(typed, Text(lead).append(word)) : Text()});
  };
  offers.mass += weight * found.mass;
  keep_best(found.best);
  for (const Offers::Offer& offer : found.best) {
    const std::string_view unit = offer.unit, word = bare(unit);
    const std::string_view lead = unit.substr(0, unit.size() - word.size());
    const bool is_name = weight < 1 && !is_in_capitals(letters) && has_own_capitals(ngrams, word);
    const auto compound = continues_word(word) ? usual_compound(ngrams, word) : std::nullopt;
    const double joined = compound ? compound->share : 0;
    if (compound) add(lead, compound->text, joined * offer.mass, is_name);
    if (joined < 1) add(lead, word, (1 - joined) * offer.mass, is_name);
  }
}

}  // namespace

History::History(std::string_view before)
    : text_(flattened(tail_of(before, kHistoryBytes))), units_(units_of(text_)) {
  if (before.size() <= kHistoryBytes) units_.insert(units_.begin(), Ngrams::kMailStart);
}

Places History::places(const Ngrams& ngrams, size_t order, size_t skipped) const {
  if (order + skipped > units_.size()) return {};
  const Text pattern = Ngrams::pattern_of(std::span(units_).last(order + skipped).first(order));
  if (pattern.size() + kLongestUnit > Ngrams::kLongestPattern) return {};
  return ngrams.everywhere().then(pattern);
}

Usage History::usage(const Ngrams& ngrams, size_t order, std::string_view begun,
                     std::string_view unit) const {
  const Places all = places(ngrams, order);
  const size_t own = ending(all, unit).count();
  return {own, std::max(all.then(begun).count(), own) - own};
}

template <class Value>
template <class Compute>
std::shared_ptr<const Value> Recall::Recent<Value>::get(Text question, const Compute& compute) {
  for (const auto& [asked, answer] : answers) {
    if (asked == question) return answer;
  }
  if (answers.size() == kRecentAnswers) answers.erase(answers.begin());
  return answers.emplace_back(std::move(question), make_wiped<Value>(compute())).second;
}

std::shared_ptr<const Offers> Recall::offers(const Memory& memory, const RecallQuery& query) {
  Text question(bytes_of(memory.serial));
  question.append(bytes_of_all(query.hash))
      .append(bytes_of(std::bit_cast<uint64_t>(query.uncertainty)));
  question.append(bytes_of(query.begun.size())).append(query.begun);
  question.append(tail_of(query.before, kHistoryBytes + 4));
  return offers_.get(std::move(question), [&] {
    Offers offers = weigh(memory, History(query.before), query);
    const std::string_view before = tail_of(query.before, kHistoryBytes);
    if (memory.picks) offers.add(pick_offers(*memory.picks, before, query.begun));
    return offers;
  });
}

Offers Recall::weigh(const Memory& memory, const History& history, const RecallQuery& query) {
  const Ngrams& ngrams = memory.ngrams;
  const double size = real(ngrams.everywhere().count());
  if (size == 0) return {};
  const Text begun = flattened(query.begun);
  const double base = fitted_.per_log_uncertainty * std::log(query.uncertainty + 1e-3) +
                      (query.before.empty() ? fitted_.at_mail_start : 0);
  const double counted =
      base + fitted_.per_log_size * std::log(std::max(size, kLeastSize) / kUsualSize) +
      fitted_.per_repetition * std::max(memory.repetition - kUsualRepetition, 0.0);
  const double at_start = history.starts_line() ? fitted_.at_line_start : 0;
  const auto neighbours =
      neighbours_.get(Text(bytes_of(memory.serial)).append(bytes_of_all(query.hash)), [&] {
        Wiped<Neighbour> found =
            nearest(kernels_, memory.passages, query.hash, width_, kNeighbours, true);
        std::erase_if(found, [&](const Neighbour& one) { return !may_vote(ngrams, one); });
        return found;
      });

  Evidence evidence(fitted_);
  evidence.add_runs(ngrams, history, counted + at_start, query.uncertainty);
  evidence.add_words(ngrams, counted);
  evidence.add_neighbours(*neighbours, base + at_start);

  Offers offers{1 / evidence.weight, 0, {}};
  const std::string_view before = tail_of(query.before, kHistoryBytes);
  const Text lead = begun.starts_with(' ') ? " " : "";
  const std::string_view letters = std::string_view(begun).substr(lead.size());
  for (const Form& form : forms_starting(ngrams, letters)) {
    add_as_typed(offers, evidence.offers_for(ngrams, lead + form.text), ngrams, before, begun,
                 case_weight(before, letters, form.text));
  }
  keep_best(offers.best);
  double listed = 0;
  for (const Offers::Offer& offer : offers.best) listed += offer.mass;
  offers.mass = std::max(offers.mass, listed);
  return offers;
}

void Recall::wipe() {
  offers_ = {};
  neighbours_ = {};
}

}  // namespace ec
