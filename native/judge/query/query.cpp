#include "judge/query/query.h"

#include <algorithm>

#include "base/error.h"

namespace ec {

Goal suggestion_goal(Style style, std::optional<double> threshold, std::optional<size_t> min_chars,
                     size_t max_words) {
  // Written so that a NaN is refused.
  if (threshold && !(*threshold >= 0 && *threshold <= 1)) {
    refuse("threshold", "must be a number from 0 to 1.");
  }
  Goal goal{
      .threshold = threshold, .max_words = std::min(max_words, kLargestInput), .style = style};
  if (min_chars) goal.min_chars = std::min(*min_chars, kLargestInput);
  return goal;
}

Goal candidates_goal(size_t count, size_t max_words, bool corrects) {
  if (count == 0) refuse("The number of candidates", "must be 1 or more.");
  return {.threshold = 0,
          .min_chars = 1,
          .max_words = std::min(max_words, kLargestInput),
          .candidates = std::min(count, kMostCandidates),
          .corrects = corrects};
}

Goal correction_goal(std::optional<double> threshold) {
  Goal goal = suggestion_goal(Style::kCautious, threshold, 1, 0);
  goal.corrects = true;
  return goal;
}

Goal ranking_goal() { return {.threshold = 0, .min_chars = 1, .ranks = true}; }

}  // namespace ec
