#include "onnx/tree_backend.h"

#include <algorithm>
#include <cmath>

namespace ec {
namespace {

using ort::kFloat;
using ort::require_fit;

constexpr size_t kMostColumns = size_t{1} << 16U;  // deeper sums could overflow 32 bits

template <class T>
T* at_least(Wiped<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data();
}

}  // namespace

TreeBackend::TreeBackend(const ort::Runtime& runtime, const Bundle& bundle, const Kernels& kernels,
                         size_t threads)
    : runtime_(runtime),
      kernels_(kernels),
      shape_(bundle.shape()),
      threads_(threads),
      pool_(shape_),
      operators_{{
          {runtime,
           "Project",
           {kFloat, ort::kInt8, kFloat, kFloat},
           3,
           [this](const ort::Attributes& attributes) { return make_projection(attributes); }},
          {runtime,
           "TreeAttention",
           {kFloat, kFloat, kFloat},
           3,
           [this](const ort::Attributes& attributes) {
             const size_t layer = attributes.below("layer", shape_.layers);
             return [this, layer](const ort::Call& call) { attend(call, layer); };
           }},
          {runtime,
           "FinalNorm",
           {kFloat, kFloat},
           2,
           [this](const ort::Attributes& attributes) {
             const float epsilon = attributes.number("epsilon");
             return [this, epsilon](const ort::Call& call) { finish(call, epsilon); };
           }},
      }},
      session_(
          runtime, bundle.folder() / bundle.manifest().tree_graph, threads,
          std::array<const ort::CustomOp*, 3>{&operators_[0], &operators_[1], &operators_[2]}) {
  const size_t width = shape_.kv_width();
  const auto first = bundle.table<float>("first_kv", shape_.layers * width);
  for (size_t layer = 0; layer < shape_.layers; ++layer) {
    kernels_.to_half(&first[layer * width], width, pool_.at(layer, 0));
  }
}

bool TreeBackend::run(const Pass& pass, std::span<float> hidden) {
  pass_ = &pass;
  const std::vector shape = {static_cast<int64_t>(rows()), static_cast<int64_t>(shape_.hidden)};
  const auto input = runtime_.tensor(pass.embeddings, shape);
  const auto output = runtime_.tensor(hidden, shape);
  session_.run({{{"embeddings", input.get()}}}, {{{"hidden", output.get()}}});
  return !pass.is_stopped();
}

ort::Operator::Kernel TreeBackend::make_projection(const ort::Attributes& attributes) {
  const Projection projection{attributes.below("columns", kMostColumns),
                              static_cast<Preparation>(attributes.below("prepare", 3)),
                              attributes.number("epsilon")};
  return [this, projection](const ort::Call& call) { project(call, projection); };
}

float TreeBackend::inverse_norm(const float* row, size_t size, float epsilon) const {
  return 1 / std::sqrt(kernels_.dot(row, row, size) / static_cast<float>(size) + epsilon);
}

QuantisedRows TreeBackend::quantise(std::span<const float> input, const Projection& projection) {
  const size_t width = input.size() / rows();
  const size_t size = projection.preparation == Preparation::kGated ? width / 2 : width;
  require_fit(size > 0 && size < kMostColumns);
  const size_t depth = in_whole_panels(size);
  int8_t* values = at_least(scratch_.values, rows() * depth);
  float* scales = at_least(scratch_.scales, rows());
  int32_t* sums = at_least(scratch_.sums, rows());
  for (size_t r = 0; r < rows(); ++r) {
    const float* row = &input[r * width];
    if (projection.preparation == Preparation::kGated) {
      kernels_.gate(row, row + size, size, at_least(scratch_.row, size));
      row = scratch_.row.data();
    }
    scales[r] = kernels_.quantise(row, size, values + r * depth, sums + r);
    std::fill(values + r * depth + size, values + (r + 1) * depth, 0);
    if (projection.preparation == Preparation::kNormalised) {
      scales[r] *= inverse_norm(row, size, projection.epsilon);
    }
  }
  return {values, scales, sums, rows(), depth};
}

void TreeBackend::project(const ort::Call& call, const Projection& projection) {
  const size_t columns = projection.columns, stride = in_whole_panels(columns);
  const std::span<float> out = call.output(rows(), columns);
  if (pass_->is_stopped()) return;

  const QuantisedRows input = quantise(call.floats(0), projection);
  const auto weights = call.bytes(1);
  const auto scales = call.floats(2);
  require_fit(weights.size() == stride * input.depth && scales.size() == stride);
  float* products = stride == columns ? out.data() : at_least(scratch_.padded, rows() * stride);
  const size_t panels = stride / kPanel;
  call.in_parallel(threads_, [&](size_t part) {
    for (size_t panel = panels * part / threads_; panel < panels * (part + 1) / threads_; ++panel) {
      const size_t column = panel * kPanel;
      kernels_.multiply_panel(input, &weights[column * input.depth], &scales[column],
                              products + column, stride);
    }
  });
  for (size_t r = 0; stride != columns && r < rows(); ++r) {
    std::copy_n(products + r * stride, columns, &out[r * columns]);
  }
  if (call.input_count() < 4) return;
  const auto residual = call.floats(3);
  require_fit(residual.size() == out.size());
  std::ranges::transform(out, residual, out.begin(), std::plus());
}

// Rotary embedding of queries and keys; keys and values go to the rows' slots.
void TreeBackend::turn_and_store(const ort::Call& call, size_t layer) {
  const size_t head_size = shape_.head_size, half = head_size / 2;
  const size_t key_width = shape_.groups[layer] * head_size;
  const size_t query_width = key_width * (shape_.heads / shape_.kv_heads);
  const auto qkv = call.floats(0), cosines = call.floats(1), sines = call.floats(2);
  require_fit(qkv.size() == rows() * (query_width + 2 * key_width) &&
              cosines.size() == shape_.positions * half && sines.size() == cosines.size());
  float* queries = at_least(scratch_.queries, rows() * query_width);
  float* keys = at_least(scratch_.row, key_width);
  for (size_t r = 0; r < rows(); ++r) {
    const std::vector<Slot>& path = pass_->paths[r];
    const float* cos = &cosines[(path.size() - 1) * half];
    const float* sin = &sines[(path.size() - 1) * half];
    const auto turn = [&](const float* from, size_t width, float scale, float* to) {
      for (size_t head = 0; head < width; head += head_size) {
        for (size_t i = 0; i < half; ++i) {
          const float low = from[head + i] * scale, high = from[head + half + i] * scale;
          to[head + i] = low * cos[i] - high * sin[i];
          to[head + half + i] = high * cos[i] + low * sin[i];
        }
      }
    };
    const float* row = &qkv[r * (query_width + 2 * key_width)];
    turn(row, query_width, 1 / std::sqrt(static_cast<float>(head_size)), queries + r * query_width);
    turn(row + query_width, key_width, 1, keys);
    uint16_t* slot = pool_.at(layer, path.back());
    kernels_.to_half(keys, key_width, slot);
    kernels_.to_half(row + query_width + key_width, key_width, slot + shape_.kv_width() / 2);
  }
}

void TreeBackend::attend(const ort::Call& call, size_t layer) {
  const size_t head_size = shape_.head_size, group = shape_.heads / shape_.kv_heads;
  const size_t kv_heads = shape_.groups[layer];
  const std::span<float> out = call.output(rows(), kv_heads * group * head_size);
  if (pass_->is_stopped()) return;

  turn_and_store(call, layer);
  const size_t room = group * shape_.positions;
  float* scores = at_least(scratch_.scores, threads_ * room);
  call.in_parallel(threads_, [&](size_t part) {
    // Rows of one K/V head follow each other, while its keys are in the processor's cache.
    for (size_t task = part; task < kv_heads * rows(); task += threads_) {
      const size_t kv_head = task / rows(), r = task % rows();
      const size_t first = (r * kv_heads + kv_head) * group * head_size;
      const uint16_t* keys = pool_.at(layer, 0) + kv_head * head_size;
      kernels_.attend({.queries = &scratch_.queries[first],
                       .heads = group,
                       .head_size = head_size,
                       .keys = keys,
                       .values = keys + shape_.kv_width() / 2,
                       .stride = shape_.kv_width(),
                       .slots = pass_->paths[r].data(),
                       .count = pass_->paths[r].size(),
                       .scores = scores + part * room,
                       .out = &out[first]});
    }
  });
}

void TreeBackend::finish(const ort::Call& call, float epsilon) const {
  const size_t size = shape_.hidden;
  const std::span<float> out = call.output(rows(), size);
  if (pass_->is_stopped()) return;

  const auto stream = call.floats(0), turn = call.floats(1);
  require_fit(stream.size() == out.size() && turn.size() == size * size);
  for (size_t r = 0; r < rows(); ++r) {
    const float* row = &stream[r * size];
    const float scale = inverse_norm(row, size, epsilon);
    for (size_t i = 0; i < size; ++i) {
      out[r * size + i] = kernels_.dot(&turn[i * size], row, size) * scale;
    }
  }
}

}  // namespace ec
