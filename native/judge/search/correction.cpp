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
namespace {

// In nats, these bound the work: how far behind the typed word another may seem before the model
// has read it, and how much of that the next word could make up.
constexpr double kLeadOfTyped = 2.5, kSwayOfNextWord = 4;
constexpr size_t kMostEarlier = 3;
// A word that changes behind the cursor is easily overlooked.
constexpr double kReluctance = 1;

// A reading of the word before, with the readings of the last word after it.
struct Earlier {
  Reading reading;
  Readings last;
};

// The same draft with another end, as it was typed and not as it stands.
std::shared_ptr<Scene> scene_with(const Scene& scene, size_t cut, std::string_view end) {
  Query query = scene.query;
  query.typed.replace(query.typed.size() - cut, cut, end);
  query.presses = nullptr;
  return make_wiped<Scene>(scene.workspace, std::move(query), std::nullopt);
}

bool may_correct(Scene& scene) {
  return scene.admission.known_words().may_correct() && scene.has_room() &&
         !is_no_plain_word(scene.query.typed) && !scene.admission.is_in_span();
}

std::optional<Readings> readings_in(Scene& scene, const Keying& keying, const Scope& scope,
                                    std::vector<MissingNodes>& missing) {
  if (!may_correct(scene)) return std::nullopt;
  const auto place = find_place(scene, open_unit_start(scene.query.typed), missing);
  if (!place) return std::nullopt;
  return find_readings(scene, *place, keying, scope);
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

  // False if nodes are missing.
  bool read() {
    bool is_read = missing_.empty();
    if (ways_.size() == 1 && ways_[0].last.size() == 1 && joined_.empty()) return is_read;
    for (Earlier& way : ways_) {
      is_read = read_all(scene_, cut_, way.reading.unit, way.last, missing_) && is_read;
    }
    return read_all(scene_, cut_, {}, joined_, missing_) && is_read;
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
  void add_earlier(const Presses& presses, const Readings& last) {
    const std::string_view last_unit = last.front().unit;
    const size_t size = presses.earlier_size + last_unit.size() - 1;
    if (presses.earlier.size() < 2 || !last_unit.starts_with(' ') || size > typed_.size()) return;
    const auto strokes = std::span(presses.earlier).first(presses.earlier.size() - 1);
    for (const Stroke& stroke : strokes) append_utf8(pressed_, stroke.key);
    const std::shared_ptr<Scene> then = scene_with(scene_, size, pressed_);
    if (last_word_start(then->query.typed) != typed_.size() - size) return;
    const Keying keying(pressed_, scene_.query.keyboard(), strokes, haste_of(&presses));
    auto readings = readings_in(
        *then, keying, {.lead = kLeadOfTyped + kSwayOfNextWord, .has_next_word = true}, missing_);
    if (!readings) return;
    const size_t cut = size + (readings->front().unit.starts_with(' ') ? 1 : 0);
    const std::string_view standing = tail_of(typed_, cut).substr(0, cut - last_unit.size());
    if (!readings->front().is_known || !last.front().is_known) add_joined(presses, size);
    const auto stands = std::ranges::find(*readings, standing, &Reading::unit);
    if (stands == readings->end() || (readings->size() == 1 && joined_.empty()))
      return joined_.clear();
    std::rotate(readings->begin(), stands, stands + 1);
    if (!read_all(scene_, cut, {}, *readings, missing_)) return joined_.clear();
    readings->front().score += kReluctance;
    std::ranges::stable_sort(std::span(*readings).subspan(1), std::greater(), &Reading::score);
    for (const Reading& reading : *readings) {
      if (ways_.size() < kMostEarlier && reading.score > readings->front().score - kSwayOfNextWord)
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
    const std::shared_ptr<Scene> then = scene_with(scene_, size, Text(pressed_).append(last));
    if (!may_correct(*then)) return;
    const auto place = find_place(*then, open_unit_start(then->query.typed), missing_);
    if (place) joined_ = find_joined(*then, *place, spaced, keying);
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
  return readings_in(scene, keying_at_cursor(scene.query),
                     {.lead = kLeadOfTyped, .hides_word = hides_word}, missing);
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
