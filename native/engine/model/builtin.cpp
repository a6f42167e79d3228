#include "engine/model/builtin.h"

#include <utility>
#include <vector>

#include "base/thread_pool.h"
#include "engine/model/operators.h"

namespace ec {
namespace {

class Builtin final : public Executor {
 public:
  Builtin(const Bundle& bundle, const Kernels& kernels, size_t threads, std::string reason);

  bool run(const Pass& pass, std::span<float> hidden) override;
  double row_cost() const override { return operators_.row_cost(); }
  void wipe_slot(Slot slot) override { operators_.cache().wipe_slot(slot); }
  void wipe_scratch() override {
    operators_.wipe_scratch();
    buffers_ = {};
  }
  void release_memory() override { operators_.cache().release_all_but_first(); }
  Device device() const override { return {"cpu", kBuiltin, reason_}; }

 private:
  using Factors = std::vector<Projection>;
  struct Layer {
    Factors qkv, output, gate_up, down;
    std::span<const float> qkv_bias, head_gains;  // may be empty
  };

  // The result lies in `out`.
  std::span<float> project(const Pass& pass, const Factors& factors, std::span<const float> input,
                           std::span<const float> residual, Wiped<float>& out);

  std::string reason_;
  float epsilon_;
  RopeTables rope_;
  std::span<const float> final_matrix_;
  std::vector<Layer> layers_;
  Operators operators_;
  ThreadPool threads_;

  struct Buffers {
    Wiped<float> stream, after_attention, wide, attended, inner;
  } buffers_;
};

Builtin::Builtin(const Bundle& bundle, const Kernels& kernels, size_t threads, std::string reason)
    : reason_(std::move(reason)),
      epsilon_(bundle.manifest().decoder->epsilon),
      rope_{bundle.table<float>("cos"), bundle.table<float>("sin")},
      final_matrix_(bundle.table<float>("final_turn")),
      operators_(bundle, kernels),
      threads_(threads) {
  const auto read = [&](const Decoder::Matrix& matrix, Preparation preparation) {
    Factors factors;
    for (const auto& [table, format, outputs] : matrix) {
      factors.push_back({bundle.table<int8_t>(table), bundle.table<float>(table + ".scales"),
                         format, outputs, std::exchange(preparation, Preparation::kPlain),
                         epsilon_});
    }
    return factors;
  };
  const auto floats = [&](const std::optional<std::string>& table) {
    return table ? bundle.table<float>(*table) : std::span<const float>();
  };
  for (const Decoder::Layer& layer : bundle.manifest().decoder->layers) {
    layers_.push_back(
        {read(layer.qkv, Preparation::kRmsNorm), read(layer.output, Preparation::kPlain),
         read(layer.gate_up, Preparation::kRmsNorm), read(layer.down, Preparation::kSwiGlu),
         floats(layer.qkv_bias), floats(layer.head_gains)});
  }
}

std::span<float> Builtin::project(const Pass& pass, const Factors& factors,
                                  std::span<const float> input, std::span<const float> residual,
                                  Wiped<float>& out) {
  std::span<float> result;
  for (const Projection& factor : factors) {
    const bool is_last = &factor == &factors.back();
    result = at_least(is_last ? out : buffers_.inner, pass.rows() * factor.columns);
    operators_.project(pass, factor, input, is_last ? residual : residual.first(0), result,
                       threads_);
    input = result;
  }
  return result;
}

bool Builtin::run(const Pass& pass, std::span<float> hidden) {
  const ThreadPool::Awake awake(threads_);
  std::span<const float> stream = pass.embeddings;
  for (size_t index = 0; index < layers_.size(); ++index) {
    const Layer& layer = layers_[index];
    const auto qkv = project(pass, layer.qkv, stream, {}, buffers_.wide);
    if (!layer.qkv_bias.empty()) operators_.add_bias(pass, layer.qkv_bias, qkv);
    if (!layer.head_gains.empty())
      operators_.normalise_heads(pass, layer.head_gains, epsilon_, qkv);
    const auto attended = at_least(buffers_.attended, pass.rows() * operators_.query_width(index));
    operators_.attend(pass, index, qkv, rope_, attended, threads_);
    stream = project(pass, layer.output, attended, stream, buffers_.after_attention);
    const auto gate_up = project(pass, layer.gate_up, stream, {}, buffers_.wide);
    stream = project(pass, layer.down, gate_up, stream, buffers_.stream);
  }
  operators_.final_norm(pass, stream, final_matrix_, epsilon_, hidden);
  return !pass.is_stopped();
}

}  // namespace

std::unique_ptr<Executor> open_builtin(const Bundle& bundle, const Kernels& kernels, size_t threads,
                                       std::string reason) {
  auto executor = std::make_unique<Builtin>(bundle, kernels, threads, std::move(reason));
  try {
    warm_up(*executor, bundle);
  } catch (const ShapeMismatch& fault) {
    bundle.reject("The model", std::string("does not run (") + fault.what() + ")");
  }
  return executor;
}

}  // namespace ec
