#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/trie/byte_trie.h"
#include "engine/bundle/bundle.h"
#include "engine/kernels/kernels.h"
#include "engine/model/table.h"

namespace ec {

// The head in four bits: every logit from half the bytes, with sound bounds on the errors.
// docs/internals/vocabulary.md has the proof.
class CoarseTable {
 public:
  // For one state. With t = (logit - estimate) / (radius * reach) for each token, every |t| is at
  // most 1, and the sum of all t * t is at most `budget`.
  struct Bound {
    float reach = 0;
    float budget = 0;
  };

  static bool is_in(const Bundle& bundle) { return bundle.has_table("coarse_rows"); }
  CoarseTable(const Bundle& bundle, const VocabularyTable& table, const Kernels& kernels);

  // Writes logits[token] for the range.
  Bound estimate(const State& state, Range range, float* logits) const;

  std::span<const float> radii() const { return radii_; }
  size_t bytes_read(Range range) const;

 private:
  const VocabularyTable& table_;
  const Kernels& kernels_;
  size_t depth_;
  std::span<const int8_t> transform_;
  std::span<const float> transform_scales_;
  std::vector<uint32_t> transform_rows_;
  std::span<const char> rows_;
  std::span<const float> scales_;
  std::span<const float> radii_;
  std::span<const float> norms_;  // K, then the two spectral norms of the proof
};

}  // namespace ec
