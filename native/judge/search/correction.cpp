#include "judge/search/correction.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "base/hash.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/reading_scores.h"
#include "judge/search/word_pool.h"

namespace ec {

struct KeptReadings {
  Query query;
  Keying keying;
  Scope scope;
  Readings readings;
};

namespace {

// In nats, these bound the work: how far behind the typed word another may seem before the model
// has read it, and how much of that the next word could make up.
constexpr double kLeadOfTyped = 2.5, kSwayOfNextWord = 4;
constexpr size_t kMostEarlier = 3;
constexpr size_t kKeptReadings = 4;  // a key asks for three
// A word that changes behind the cursor is easily overlooked.
constexpr double kReluctance = 1;

// A reading of the word before, with the readings of the last word after it.
struct Earlier {
  Reading reading;
  Readings last;
};

// The same draft with another end, as it was typed and not as it stands.
Query query_with(Query query, size_t cut, std::string_view end) {
  query.typed.replace(query.typed.size() - cut, cut, end);
  query.presses = nullptr;
  return query;
}

bool may_correct(Scene& scene) {
  return scene.admission.known_words().may_correct() && scene.has_room() &&
         !is_no_plain_word(scene.query.typed) && !scene.admission.is_in_span();
}

// Of the word that ends the query's text; none where nothing may be corrected, or nodes are
// missing. They are asked for again after each pass, and at each key of the next word.
Readings readings_in(Scene& scene, const Query& query, const Keying& keying, const Scope& scope,
                     std::vector<MissingNodes>& missing) {
  auto& kept = scene.workspace.word_memo.readings;
  const auto same = std::ranges::find_if(kept, [&](const auto& one) {
    return one->scope == scope && one->query == query && one->keying == keying;
  });
  if (same != kept.end()) {
    std::rotate(kept.begin(), same, same + 1);
    return kept.front()->readings;
  }
  const auto other =
      &query == &scene.query ? nullptr : make_wiped<Scene>(scene.workspace, query, std::nullopt);
  Scene& own = other ? *other : scene;
  if (!may_correct(own)) return {};
  const auto place = find_place(own, open_unit_start(query.typed), missing);
  if (!place) return {};
  Readings found = scope.spaced.empty() ? find_readings(own, *place, keying, scope)
                                        : find_joined(own, *place, scope.spaced, keying);
  kept.resize(std::min(kept.size(), kKeptReadings - 1));
  kept.insert(kept.begin(), make_wiped<KeptReadings>(KeptReadings{query, keying, scope, found}));
  return found;
}

double mass_of(const Readings& readings, double top) {
  double mass = 0;
  for (const Reading& reading : readings) mass += std::exp(reading.score - top);
  return mass;
}

// The last two words of the typed text.
class Pair {
 public:
  Pair(Scene& scene, Readings last, std::vector<MissingNodes>& missing)
      : scene_(scene), typed_(scene.query.typed), missing_(missing) {
    cut_ = last.front().unit.size();
    if (const auto& presses = scene.query.presses) add_earlier(*presses, last);
    if (ways_.empty()) ways_.push_back({{}, std::move(last)});
  }

  // False if nodes are missing. It asks for none if no word can change, whatever they would say.
  bool read() {
    const bool has_all_ways = missing_.empty();
    bool is_read = has_all_ways;
    if (ways_.size() == 1 && ways_[0].last.size() == 1 && joined_.empty()) return is_read;
    for (Earlier& way : ways_) {
      is_read = read_all(scene_, cut_, way.reading.unit, way.last, missing_) && is_read;
    }
    is_read = read_all(scene_, cut_, {}, joined_, missing_) && is_read;
    if (!is_read && has_all_ways && !may_change()) missing_.clear();
    return is_read;
  }

  // It changes each word that is sure enough, or else offers the best for the last one.
  std::optional<Proposal> propose() const {
    double top = -HUGE_VAL;
    for (const Earlier& way : ways_) {
      for (const Reading& last : way.last) top = std::max(top, way.reading.score + last.score);
    }
    for (const Reading& whole : joined_) top = std::max(top, whole.score);
    Wiped<double> of_earlier, of_last(ways_[0].last.size());
    double total = mass_of(joined_, top);
    for (const Earlier& way : ways_) {
      total += of_earlier.emplace_back(mass_of(way.last, top - way.reading.score));
      for (size_t at = 0; at < of_last.size(); ++at)
        of_last[at] += std::exp(way.reading.score + way.last[at].score - top);
    }
    const double least = scene_.gate.threshold() * total;
    for (const Reading& whole : joined_) {
      if (const double mass = std::exp(whole.score - top);
          mass >= std::max(least, total / 2) && !whole.is_forbidden)
        return proposal_of(whole, {}, cut_, mass / total);
    }
    const auto best_change = [](const Wiped<double>& masses) {
      return static_cast<size_t>(std::max_element(masses.begin() + 1, masses.end()) -
                                 masses.begin());
    };
    const size_t earlier = best_change(of_earlier), last = best_change(of_last);
    const bool has_last = last < of_last.size() && !ways_[0].last[last].is_forbidden;
    const bool changes_last = has_last && of_last[last] >= least;
    if (earlier < ways_.size() && !ways_[earlier].reading.is_forbidden &&
        of_earlier[earlier] >= std::max(least, total / 2)) {
      const size_t own = changes_last ? last : 0;
      const double mass =
          changes_last ? std::min(of_earlier[earlier], of_last[last]) : of_earlier[earlier];
      return proposal_of(ways_[0].last[own], ways_[earlier].reading.unit, cut_, mass / total);
    }
    if (!has_last) return std::nullopt;
    return proposal_of(ways_[0].last[last], {}, ways_[0].last[0].unit.size(),
                       of_last[last] / total);
  }

 private:
  // Whether a change reaches the threshold if its scores are at their most, and all others at their
  // least. `has_it` says whether a way and a reading of its last word have the change.
  template <class HasIt>
  bool may_reach(const HasIt& has_it) const {
    double own = 0, others = 0;
    const auto add = [&](size_t way, const Readings& readings, double earlier) {
      for (size_t at = 0; at < readings.size(); ++at) {
        const bool is_own = has_it(way, at);
        (is_own ? own : others) +=
            std::exp(earlier + (is_own ? readings[at].score : readings[at].least_score));
        if (std::isinf(readings[at].least_score)) own = HUGE_VAL;
      }
    };
    for (size_t way = 0; way < ways_.size(); ++way)
      add(way, ways_[way].last, ways_[way].reading.score);
    add(ways_.size(), joined_, 0);
    return !(own < scene_.gate.threshold() * (own + others));
  }

  bool may_change() const {
    for (size_t last = 1; last < ways_[0].last.size(); ++last) {
      if (!ways_[0].last[last].is_forbidden &&
          may_reach([&](size_t way, size_t at) { return way < ways_.size() && at == last; }))
        return true;
    }
    for (size_t earlier = 1; earlier <= ways_.size(); ++earlier) {
      if (may_reach([&](size_t way, size_t) { return way == earlier; })) return true;
    }
    return false;
  }

  void add_earlier(const Presses& presses, const Readings& last) {
    const std::string_view last_unit = last.front().unit;
    const size_t size = presses.earlier_size + last_unit.size() - 1;
    if (presses.earlier.size() < 2 || !last_unit.starts_with(' ') || size > typed_.size()) return;
    const auto strokes = std::span(presses.earlier).first(presses.earlier.size() - 1);
    for (const Stroke& stroke : strokes) append_utf8(pressed_, stroke.key);
    const Query then = query_with(scene_.query, size, pressed_);
    if (last_word_start(then.typed) != typed_.size() - size) return;
    const Keying keying(pressed_, scene_.query.keyboard(), strokes, haste_of(&presses));
    Readings readings =
        readings_in(scene_, then, keying,
                    {.lead = kLeadOfTyped + kSwayOfNextWord, .has_next_word = true}, missing_);
    if (readings.empty()) return;
    const size_t cut = size + (readings.front().unit.starts_with(' ') ? 1 : 0);
    const std::string_view standing = tail_of(typed_, cut).substr(0, cut - last_unit.size());
    if (!readings.front().is_known || !last.front().is_known) add_joined(presses, size);
    const auto stands = std::ranges::find(readings, standing, &Reading::unit);
    if (stands == readings.end() || (readings.size() == 1 && joined_.empty()))
      return joined_.clear();
    std::rotate(readings.begin(), stands, stands + 1);
    if (!read_all(scene_, cut, {}, readings, missing_)) return joined_.clear();
    readings.front().score += kReluctance;
    std::ranges::stable_sort(std::span(readings).subspan(1), std::greater(), &Reading::score);
    for (const Reading& reading : readings) {
      if (ways_.size() < kMostEarlier && reading.score > readings.front().score - kSwayOfNextWord)
        ways_.push_back({reading, last});
    }
    cut_ = cut;
  }

  // The space between them may have been meant for a letter, or for nothing.
  void add_joined(const Presses& presses, size_t size) {
    const std::string_view last = typed_.substr(last_word_start(typed_));
    Strokes strokes = presses.earlier;
    strokes.insert(strokes.end(), presses.last.begin(), presses.last.end());
    const Text spaced = Text(pressed_).append(" ").append(last);
    const Keying keying(spaced, scene_.query.keyboard(), strokes, haste_of(&presses));
    joined_ = readings_in(scene_, query_with(scene_.query, size, Text(pressed_).append(last)),
                          keying, {.lead = 0, .spaced = spaced}, missing_);
  }

  Proposal proposal_of(const Reading& last, std::string_view earlier, size_t cut,
                       double chance) const {
    const std::string_view replaced = bare(tail_of(typed_, cut));
    Proposal proposal = proposal_of_word(scene_, {last.unit, chance, chance, 0, last.source}, true);
    proposal.text = bare(Text(earlier).append(last.unit));
    proposal.replaced = replaced;
    proposal.kind = "reading";
    // Once undone, it is not made again at any place.
    proposal.id = hash_bytes(last.is_as_typed ? pressed_ : typed_.substr(last_word_start(typed_)));
    return proposal;
  }

  Scene& scene_;
  const std::string_view typed_;
  std::vector<MissingNodes>& missing_;
  Text pressed_;         // the word before, as it was typed
  size_t cut_;           // the bytes at the end of the typed text that the ways stand for
  Wiped<Earlier> ways_;  // the first has the word before as it stands
  Readings joined_;
};

}  // namespace

std::optional<Readings> readings_at_cursor(Scene& scene, std::vector<MissingNodes>& missing,
                                           bool hides_word) {
  Readings readings = readings_in(scene, scene.query, keying_at_cursor(scene.query),
                                  {.lead = kLeadOfTyped, .hides_word = hides_word}, missing);
  if (readings.empty()) return std::nullopt;
  return readings;
}

Found propose_correction(Scene& scene) {
  Found found;
  auto last = readings_at_cursor(scene, found.missing);
  if (!last) return found;
  Pair pair(scene, std::move(*last), found.missing);
  if (!pair.read()) return found;
  if (auto proposal = pair.propose()) found.proposals.push_back(std::move(*proposal));
  return found;
}

}  // namespace ec
