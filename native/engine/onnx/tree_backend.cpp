#include "engine/onnx/tree_backend.h"

#include <algorithm>
#include <functional>

namespace ec {

using ort::kFloat;

TreeBackend::TreeBackend(const ort::Runtime& runtime, const Bundle& bundle, const Kernels& kernels,
                         size_t threads)
    : runtime_(runtime),
      shape_(bundle.shape()),
      threads_(threads),
      operators_(bundle, kernels),
      custom_ops_{{
          {runtime,
           "Project",
           {kFloat, ort::kInt8, kFloat, kFloat},
           3,
           std::bind_front(&TreeBackend::make_project, this, WeightFormat::kInt8)},
          {runtime,
           "ProjectInt4",
           {kFloat, ort::kInt8, kFloat, kFloat},
           3,
           std::bind_front(&TreeBackend::make_project, this, WeightFormat::kInt4)},
          {runtime,
           "TreeAttention",
           {kFloat, kFloat, kFloat},
           3,
           std::bind_front(&TreeBackend::make_attend, this)},
          {runtime,
           "FinalNorm",
           {kFloat, kFloat},
           2,
           std::bind_front(&TreeBackend::make_final_norm, this)},
          {runtime,
           "NormaliseHeads",
           {kFloat, kFloat},
           2,
           std::bind_front(&TreeBackend::make_normalise_heads, this)},
      }},
      session_(
          runtime, bundle.path() / bundle.manifest().tree_graph, threads,
          std::array<const ort::CustomOp*, 5>{&custom_ops_[0], &custom_ops_[1], &custom_ops_[2],
                                              &custom_ops_[3], &custom_ops_[4]}) {}

bool TreeBackend::run(const Pass& pass, std::span<float> hidden) {
  pass_ = &pass;
  const std::vector shape = {static_cast<int64_t>(pass.rows()),
                             static_cast<int64_t>(shape_.hidden)};
  const auto input = runtime_.tensor(pass.embeddings, shape);
  const auto output = runtime_.tensor(hidden, shape);
  session_.run({{{"embeddings", input.get()}}}, {{{"hidden", output.get()}}});
  return !pass.is_stopped();
}

ort::Operator::Kernel TreeBackend::make_project(WeightFormat format,
                                                const ort::Attributes& attributes) {
  const size_t columns = attributes.below("columns", kMostColumns);
  const auto preparation = static_cast<Preparation>(attributes.below("prepare", 3));
  const float epsilon = attributes.number("epsilon");
  return [=, this](const ort::Call& call) {
    ort::SessionThreads threads(call, threads_);
    const auto residual = call.input_count() > 3 ? call.floats(3) : std::span<const float>();
    operators_.project(*pass_,
                       {call.bytes(1), call.floats(2), format, columns, preparation, epsilon},
                       call.floats(0), residual, call.output(pass_->rows(), columns), threads);
  };
}

ort::Operator::Kernel TreeBackend::make_normalise_heads(const ort::Attributes& attributes) {
  return [this, epsilon = attributes.number("epsilon")](const ort::Call& call) {
    const auto qkv = call.floats(0);
    const auto out = call.output(pass_->rows(), qkv.size() / pass_->rows());
    std::copy_n(qkv.begin(), out.size(), out.begin());
    operators_.normalise_heads(*pass_, call.floats(1), epsilon, out);
  };
}

ort::Operator::Kernel TreeBackend::make_attend(const ort::Attributes& attributes) {
  return [this, layer = attributes.below("layer", shape_.layers)](const ort::Call& call) {
    ort::SessionThreads threads(call, threads_);
    operators_.attend(*pass_, layer, call.floats(0), {call.floats(1), call.floats(2)},
                      call.output(pass_->rows(), operators_.query_width(layer)), threads);
  };
}

ort::Operator::Kernel TreeBackend::make_final_norm(const ort::Attributes& attributes) {
  return [this, epsilon = attributes.number("epsilon")](const ort::Call& call) {
    operators_.final_norm(*pass_, call.floats(0), call.floats(1), epsilon,
                          call.output(pass_->rows(), shape_.hidden));
  };
}

}  // namespace ec
