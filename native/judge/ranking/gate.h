// How sure a proposal must be to be shown. It sees numbers alone, so that a calibration can replay
// a log through it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/bundle/fitted.h"
#include "judge/query/query.h"

namespace ec {

// An admitted proposal, as the gate sees it.
struct Option {
  double confidence = 0;  // in a tail, once all before it is right
  uint32_t length = 0;    // what `min_chars` is compared with
  uint32_t words = 0;     // 0 for a mark
  bool starts_with_space = false;
  bool is_customary = false;
  bool is_copy = false;
  bool is_formula = false;  // it goes on with a stock phrase, a habit or an entry
  bool ends_formula = false;
  bool ends_phrase = false;
  bool is_settled = false;  // nearly all mail that has come so far goes on with it
};

class Gate {
 public:
  // `caution` is by how much, in log odds, the writer's feedback raises the bundle's threshold.
  Gate(const Fitted& fitted, const Goal& goal, bool has_profile, double caution = 0);

  double threshold() const { return threshold_; }
  size_t most_words() const { return goal_.most_words(); }
  bool is_too_short(size_t length) const { return length < goal_.min_chars; }

  // Whether a suggestion may start with it, or a correction be made.
  bool opens(const Option& first) const;
  // Whether it may go on with the piece. `so_far` is all before that, as one option.
  bool extends(const Option& so_far, const Option& piece) const;
  // Whether one of several pieces may end with the last.
  bool may_end(const Option& whole) const;

  // A search drops a path of this length below this probability. No ranker has a say in it, so the
  // work is the same for any.
  double least_probability(size_t length, bool follows_word) const;

 private:
  bool is_phrase() const { return goal_.style == Style::kPhrase; }
  bool passes(const Option& option) const;

  const Goal goal_;
  const GateLimits limits_;
  double threshold_;
};

}  // namespace ec
