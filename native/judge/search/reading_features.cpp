#include "judge/search/reading_features.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/text/casing.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "judge/search/word_pool.h"
#include "sources/lexicon/word_shapes.h"

namespace ec {
namespace {

constexpr double kOwnWordChance = 1e-4;
constexpr size_t kCasualBytes = 60, kRecentWords = 3, kShortWord = 3;
constexpr double kMostLetters = 10;
// Counts in the lexicon, which has many a word of another language as a rare one of its own.
constexpr double kForeignCount = 0.3, kShortForeignCount = 5, kEverydayCount = 30;

double one_if(bool is_set) { return is_set ? 1 : 0; }

// Up to two, among the last few words of the line. A name inside a sentence says nothing of the
// words around it.
double count_unknown(const Lexicon& lexicon, std::string_view before) {
  const std::string_view line = last_line(before);
  const Wiped<Word> words = find_words(line);
  double count = 0;
  for (const Word& place : std::span(words).last(std::min(words.size(), kRecentWords))) {
    const std::string_view word = place.in(line);
    const bool is_name =
        starts_with_capital(word) && !last_sentence(line.substr(0, place.begin)).empty();
    const auto entry = lexicon.find(word);
    const double least = word.size() > kShortWord ? kForeignCount : kShortForeignCount;
    count += one_if(!is_name && !has_digit(word) && (!entry || entry->count < least));
  }
  return std::min(count, 2.0);
}

// The model has often read "dont", which makes it no word.
bool lacks_apostrophe(const Lexicon& lexicon, std::string_view word) {
  return std::ranges::any_of(lexicon.forms_of(word), [](const Lexicon::Entry& entry) {
    return has_apostrophe(entry.form);
  });
}

// What the lexicon has of one or more words.
struct Listing {
  size_t words = 0;
  double log_share = 0;  // of all of them
  // These are of the last.
  double count = 0;
  bool is_name = false, has_its_case = true;
};

Listing listing_of(const Lexicon& lexicon, std::string_view text) {
  Listing all;
  for (const Word& word : find_words(text)) {
    const auto entry = lexicon.find(word.in(text));
    const bool has_capital = entry && starts_with_capital(entry->form);
    ++all.words;
    all.count = entry ? entry->count : 0;
    all.log_share += std::log(std::max(all.count, kLeastWordCount) / lexicon.total_count());
    all.is_name = has_capital && all.count < kCommonerThanNames;
    all.has_its_case = !entry || has_capital == starts_with_capital(word.in(text));
  }
  return all;
}

class FeatureWriter {
 public:
  explicit FeatureWriter(std::array<double, kReadingFeatures>& features) : features_(features) {}
  // Zeros unless it `applies`.
  void add(bool applies, std::initializer_list<double> values) {
    for (const double value : values) features_.at(next_++) = applies ? value : 0;
  }

 private:
  std::array<double, kReadingFeatures>& features_;
  size_t next_ = kFirstWithoutModel;
};

}  // namespace

WordAsTyped::WordAsTyped(const Scene& scene, const WordPlace& place, const Keying& keying,
                         bool is_hidden)
    : scene_(scene),
      place_(place),
      word_(bare(place.begun)),
      key_(key_of(word_)),
      is_hidden_(is_hidden),
      has_touches_(keying.has_touches()),
      haste_(keying.haste) {
  if (const auto entry = scene.model().lexicon.find(word_)) count_ = entry->count;
  const bool has_capital = starts_with_capital(word_) && scene.prompt.capitals != Capitals::kAll;
  const bool is_first = last_sentence(place.before).empty();
  opens_with_capital_ = has_capital && is_first;
  looks_like_name_ = has_capital && !is_first;
  const Text recent = Text(tail_of(place.before, kCasualBytes)).append(word_);
  is_casual_ = place.before.size() < kCasualBytes && in_lower_case(recent) == recent;
}

// The order of the features is that of the fitted weights.
Reading WordAsTyped::reading(Text unit, double cost) const {
  const Lexicon& lexicon = scene_.model().lexicon;
  Reading reading{.unit = std::move(unit), .looks_like_name = looks_like_name_};
  const std::string_view text = bare(reading.unit);
  const Text key = key_of(text);
  const bool is_as_typed = reading.is_as_typed = reading.unit == place_.begun;
  const Listing listed = listing_of(lexicon, text);
  const double count = is_as_typed && is_hidden_ ? 0 : listed.count;
  const bool is_own =
      listed.words == 1 && count < kCommonCount && scene_.admission.known_words().is_own(text);
  const bool is_known = reading.is_known = count > 0 || is_own || !is_as_typed;
  reading.apart = (is_known && listed.has_its_case ? kAnyWord * std::exp(listed.log_share) : 0) +
                  (is_own && count == 0 ? kOwnWordChance : 0);
  // It is the short words of chat and of other languages that look like slips. A hasty writer's
  // unknown words are slips that were left.
  if (is_as_typed && count < kEverydayCount) {
    const double shortness = std::clamp((7 - static_cast<double>(key_.size())) / 4, 0.0, 1.0);
    reading.prior = scene_.model().manifest().fitted.slips.after_unknown *
                    count_unknown(lexicon, place_.before) * shortness * (1 - haste_);
  }
  reading.features.at(has_touches_ ? kCostWithTouches : kCost) = cost;

  FeatureWriter features(reading.features);
  features.add(is_known, {listed.log_share, one_if(is_own)});

  const WordShape shape = is_known ? WordShape() : shape_of(lexicon, key);
  const double letters = std::min(static_cast<double>(key_.size()), kMostLetters);
  features.add(
      !is_known,
      {1, letters, one_if(key_.size() <= kShortWord), one_if(looks_like_name_),
       one_if(opens_with_capital_), one_if(shape.has_prefix), one_if(shape.has_suffix),
       one_if(shape.is_compound), one_if(has_touches_), haste_, one_if(place_.is_in_compound()),
       one_if(is_casual_), one_if(!is_known && !is_hidden_ && lacks_apostrophe(lexicon, text))});
  features.add(is_as_typed && is_known,
               {std::log(kCommonCount / std::clamp(count, kLeastWordCount, kCommonCount)),
                one_if(looks_like_name_)});

  // Words differ from each other at their ends, and from slips anywhere.
  const bool has_same_key = key == key_;
  const bool starts_alike = head_of(key, 1) == head_of(key_, 1),
             ends_alike = tail_of(key, 1) == tail_of(key_, 1);
  const bool differs_inside = !has_same_key && starts_alike && ends_alike && listed.words == 1;
  const bool differs_in_case = in_lower_case(text) == in_lower_case(word_);
  const bool are_both_words = has_same_key && count_ > 0 && count > 0;
  features.add(!is_as_typed,
               {1, one_if(has_touches_), haste_, static_cast<double>(listed.words) - 1,
                one_if(listed.is_name), one_if(!ends_alike), one_if(!starts_alike),
                differs_inside ? letters - kMostLetters / 2 : 0, one_if(differs_in_case),
                one_if(has_same_key && !differs_in_case),
                are_both_words ? std::clamp(std::log(count / count_), -3.0, 3.0) : 0});
  return reading;
}

}  // namespace ec
