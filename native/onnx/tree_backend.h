#pragma once

#include <array>
#include <cstdint>

#include "model/backend.h"
#include "model/slot_pool.h"
#include "onnx/custom_op.h"

namespace ec {

// The tree graph and its three operators. They multiply by the mapped weights in place, and attend
// over each row's own path, so any set of nodes is one pass and nothing is ever rewound or copied.
class TreeBackend final : public Backend {
 public:
  TreeBackend(const ort::Runtime& runtime, const Bundle& bundle, const Kernels& kernels,
              size_t threads);

  bool run(const Pass& pass, std::span<float> hidden) override;
  void wipe_slot(Slot slot) override { pool_.wipe_slot(slot); }
  void wipe_scratch() override { scratch_ = {}; }
  void release_memory() override { pool_.release_all_but_first(); }

 private:
  enum class Preparation : uint8_t { kPlain, kNormalised, kGated };
  struct Projection {
    size_t columns;
    Preparation preparation;
    float epsilon;
  };

  ort::Operator::Kernel make_projection(const ort::Attributes& attributes);
  void project(const ort::Call& call, const Projection& projection);
  QuantisedRows quantise(std::span<const float> input, const Projection& projection);
  void attend(const ort::Call& call, size_t layer);
  void turn_and_store(const ort::Call& call, size_t layer);
  void finish(const ort::Call& call, float epsilon) const;
  float inverse_norm(const float* row, size_t size, float epsilon) const;
  size_t rows() const { return pass_->paths.size(); }

  const ort::Runtime& runtime_;
  const Kernels& kernels_;
  Shape shape_;
  size_t threads_;
  SlotPool<uint16_t> pool_;
  const Pass* pass_ = nullptr;

  struct Scratch {
    Wiped<int8_t> values;
    Wiped<float> scales;
    Wiped<int32_t> sums;
    Wiped<float> row;
    Wiped<float> padded;
    Wiped<float> queries;
    Wiped<float> scores;
  } scratch_;

  std::array<ort::Operator, 3> operators_;
  ort::Session session_;
};

}  // namespace ec
