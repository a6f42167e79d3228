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

// Each row of the head as its cluster's centroid plus a residual of rank 64: an estimate of every
// logit from an eighth of the bytes, with a calibrated error.
class ClusterIndex {
 public:
  ClusterIndex(const Bundle& bundle, const VocabularyTable& table, const Kernels& kernels);

  // Writes logits[token] for the range, widened to whole panels. Returns the bytes read.
  size_t estimate(const State& state, Range range, float* logits) const;

  // The standard deviation of each estimate, over the calibration states.
  std::span<const float> errors() const { return errors_; }

 private:
  const VocabularyTable& table_;
  const Kernels& kernels_;
  std::span<const float> probe_scales_;
  std::span<const int8_t> probes_;  // the residual's directions, then the centroids
  std::vector<uint32_t> probe_rows_;
  std::span<const int8_t> factors_;
  std::span<const float> factor_scales_;
  std::span<const uint16_t> clusters_;
  std::span<const float> biases_;
  std::span<const float> errors_;
};

}  // namespace ec
