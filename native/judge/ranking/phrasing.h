// Chooses the pieces of one ghost text among ranked options. Like the gate, it sees numbers alone.
#pragma once

#include <cstddef>
#include <span>

#include "base/wiped.h"
#include "judge/ranking/gate.h"

namespace ec {

class Phrasing {
 public:
  struct Step {
    size_t choice;  // among the options of its place
    Option whole;   // all up to it, as one
  };

  // Both must outlive it.
  Phrasing(const Gate& gate, std::span<const Option> firsts);

  // Whether it wants the options that follow its last step.
  bool is_growing() const { return is_growing_; }
  // If none will do and the text is too short, it starts again from the next best first word.
  void extend(std::span<const Option> options);
  // Keeps only so many steps, and ends.
  void cut(size_t count);

  const Wiped<Step>& steps() const { return steps_; }
  // How many steps are shown. The rest are the start of a formula that may not be finished.
  size_t shown() const { return shown_; }

 private:
  void start();
  void add(size_t choice, const Option& whole);

  const Gate& gate_;
  std::span<const Option> firsts_;
  Wiped<size_t> tried_;
  Wiped<Step> steps_;
  size_t shown_ = 0;
  bool is_growing_ = false;
};

}  // namespace ec
