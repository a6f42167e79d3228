// The operators of the fused layout. Both executors call them, and so give the same bits.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>

#include "base/threads.h"
#include "engine/model/backend.h"
#include "engine/model/slot_pool.h"
#include "engine/model/weight_stream.h"

namespace ec {

// A bundle is a file from outside, so the operators check every size.
struct ShapeMismatch : std::runtime_error {
  ShapeMismatch() : std::runtime_error("a layer does not fit the manifest's shape") {}
};

// What is done to a projection's input first. Graphs store the numbers.
enum class Preparation : uint8_t { kPlain, kRmsNorm, kSwiGlu };

struct Projection {
  std::span<const int8_t> panels;
  std::span<const float> scales;
  WeightFormat format;
  size_t columns;
  Preparation preparation;
  float epsilon;
};

// [position][head size / 2]
struct RopeTables {
  std::span<const float> cosines;
  std::span<const float> sines;
};

// They multiply by the mapped weights in place, and attend over each row's own path, so any set of
// nodes is one pass and nothing is ever rewound or copied. Inputs and outputs are [row][column].
class Operators {
 public:
  Operators(const Bundle& bundle, const Kernels& kernels);

  // The residual may be empty.
  void project(const Pass& pass, const Projection& projection, std::span<const float> input,
               std::span<const float> residual, std::span<float> out, Threads& threads);
  // These two work in place, on the result of a projection.
  void add_bias(const Pass& pass, std::span<const float> bias, std::span<float> rows) const;
  // RMSNorm on each row's first heads, of which `gains` has one for each.
  void normalise_heads(const Pass& pass, std::span<const float> gains, float epsilon,
                       std::span<float> rows) const;
  // It also stores the rows' keys and values in their slots.
  void attend(const Pass& pass, size_t layer, std::span<const float> qkv, const RopeTables& rope,
              std::span<float> out, Threads& threads);
  // RMSNorm, and then a product with the float matrix.
  void final_norm(const Pass& pass, std::span<const float> input, std::span<const float> matrix,
                  float epsilon, std::span<float> out) const;

  // Of attention's output.
  size_t query_width(size_t layer) const;
  double row_cost() const { return row_cost_; }
  SlotPool<uint16_t>& cache() { return cache_; }
  void wipe_scratch() { scratch_ = {}; }

 private:
  QuantisedRows quantise(std::span<const float> input, size_t rows, const Projection& projection);
  // Each fills `out`, whose rows have whole panels.
  void multiply_bytes(QuantisedRows rows, const Projection& projection, float* out,
                      Threads& threads);
  void multiply_nibbles(const QuantisedRows& rows, const Projection& projection, float* out,
                        Threads& threads);
  // Returns the rotated queries.
  float* rope_and_store(const Pass& pass, size_t layer, std::span<const float> qkv,
                        const RopeTables& rope);
  float inverse_rms(const float* row, size_t size, float epsilon) const;

  const Kernels& kernels_;
  Shape shape_;
  double row_cost_;
  SlotPool<uint16_t> cache_;
  std::vector<WeightStream> streams_;  // one for each thread

  struct Scratch {
    Wiped<int8_t> values;
    Wiped<float> scales;
    Wiped<int32_t> sums;
    Wiped<int32_t> arranged;
    Wiped<RowBlock> blocks;
    Wiped<float> row;
    Wiped<float> padded;
    Wiped<float> queries;
    Wiped<float> scores;
  } scratch_;
};

}  // namespace ec
