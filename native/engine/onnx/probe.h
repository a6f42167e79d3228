// A short piece of typing that every device must get right, and on which devices are timed.
#pragma once

#include <functional>
#include <limits>
#include <span>

#include "engine/model/backend.h"
#include "engine/model/table.h"

namespace ec {

using Milliseconds = std::function<double()>;  // a steady clock
double steady_milliseconds();

// Each of these leaves the backend's cache empty.
struct Probe {
  static constexpr size_t kTokens = 24;

  Wiped<float> embeddings;  // [kTokens][hidden]
  std::span<const float> usual_state;

  // The hidden states of a context, a few keys, a backspace and a return to the first branch.
  Wiped<float> states(Backend& backend) const;
  // The worst state's distance from the expected one, as a share of that one's from the usual.
  double error(std::span<const float> states, std::span<const float> expected) const;
  // The median time for one more token. It gives up after a pass that takes over `hopeless_ms`.
  double pass_ms(Backend& backend, const Milliseconds& now,
                 double hopeless_ms = std::numeric_limits<double>::infinity()) const;
};

Probe make_probe(const Bundle& bundle, const Tokenizer& tokenizer, const VocabularyTable& table);

}  // namespace ec
