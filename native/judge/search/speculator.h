#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/cache/tree.h"
#include "sources/profile/memory.h"

namespace ec {

struct Workspace;

enum class Speculation : uint8_t { kOff, kText, kTextAndStates };

// Speculative decoding. Where the text reads like a learned passage, the passage's next tokens ride
// along in a pass that is due anyway, and spare the passes that would have computed them one by
// one. It only ever adds nodes, so it cannot change an answer. It is for one thread.
class Speculator {
 public:
  explicit Speculator(Speculation speculation) : speculation_(speculation) {}

  void add_speculative_nodes(Workspace& workspace, const Memory& memory,
                             std::vector<MissingNodes>& missing);
  void account(SpeculationCounts guesses);
  void wipe() { withheld_.reset(); }

 private:
  // In rows. Guesses spend it and used ones earn it, so a speculator that keeps missing falls
  // silent.
  static constexpr double kMostCredit = 48;

  Speculation speculation_;
  double credit_ = kMostCredit / 2;
  // What a silent speculator would have guessed next. Being right earns its way back, at no cost.
  std::optional<Token> withheld_;
};

}  // namespace ec
