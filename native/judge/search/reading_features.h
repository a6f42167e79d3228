// One thing that a typed word may have been meant as, and the numbers by which it is scored.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "judge/search/word_place.h"

namespace ec {

// The features that wait for the model, or that it may change. They come first.
enum ModelFeature : uint8_t {
  // The logarithm of its chance. The model knows far fewer of the names that exist than of the
  // words.
  kOfKnown,
  kOfUnknown,
  kOfUnknownName,
  kUnknownTokens,
  kCost,  // of the slips
  kCostWithTouches,
  kFirstWithoutModel
};

struct Reading {
  Text unit;  // with its space
  bool is_as_typed = false;
  bool is_known = true;
  bool looks_like_name = false;  // it was typed with a capital, inside a sentence
  // It may not be written unasked, so its chance counts against every correction.
  bool is_forbidden = false;
  Source source = Source::kModel;
  double apart = 0;  // the chance that it has whatever the model says
  std::array<double, kReadingFeatures> features = {};
  double prior = 0;  // what its score has besides the weighted features
  // The logarithm of its mass lies between these. They are equal once the model has read it.
  double least_score = 0, score = 0;
};
using Readings = Wiped<Reading>;

// The word at a place, with what is the same for all its readings. The scene and the place must
// outlive it.
class WordAsTyped {
 public:
  // A calibration may hide the word, which is then judged as if the lexicon lacked it.
  WordAsTyped(const Scene& scene, const WordPlace& place, const Keying& keying, bool is_hidden);

  // `cost` is that of the slips that make the typed word of `unit`.
  Reading reading(Text unit, double cost) const;

 private:
  const Scene& scene_;
  const WordPlace& place_;
  const std::string_view word_;
  const Text key_;
  const bool is_hidden_, has_touches_;
  const double haste_;
  double count_ = 0;  // in the lexicon
  bool opens_with_capital_, looks_like_name_;
  bool is_casual_;  // the text is short, and has no capital
};

}  // namespace ec
