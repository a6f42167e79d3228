#pragma once

#include <array>

#include "engine/model/operators.h"
#include "engine/onnx/custom_op.h"

namespace ec {

// The tree graph, whose nodes are the fused operators.
class TreeBackend final : public Backend {
 public:
  TreeBackend(const ort::Runtime& runtime, const Bundle& bundle, const Kernels& kernels,
              size_t threads);

  bool run(const Pass& pass, std::span<float> hidden) override;
  double row_cost() const override { return operators_.row_cost(); }
  void wipe_slot(Slot slot) override { operators_.cache().wipe_slot(slot); }
  void wipe_scratch() override { operators_.wipe_scratch(); }
  void release_memory() override { operators_.cache().release_all_but_first(); }

 private:
  ort::Operator::Kernel make_project(WeightFormat format, const ort::Attributes& attributes);
  ort::Operator::Kernel make_normalise_heads(const ort::Attributes& attributes);
  ort::Operator::Kernel make_attend(const ort::Attributes& attributes);
  ort::Operator::Kernel make_final_norm(const ort::Attributes& attributes);

  const ort::Runtime& runtime_;
  const Shape& shape_;
  size_t threads_;
  Operators operators_;
  const Pass* pass_ = nullptr;

  std::array<ort::Operator, 5> custom_ops_;
  ort::Session session_;
};

}  // namespace ec
