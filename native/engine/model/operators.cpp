#include "engine/model/operators.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ec {
namespace {

// What memory delivers while one head attends to one key.
constexpr size_t kBytesInScore = 44;

void require_fit(bool sizes_fit) {
  if (!sizes_fit) throw ShapeMismatch();
}

// By the largest matrix of a layer.
bool has_four_bits(const Bundle& bundle) {
  const std::optional<Decoder>& decoder = bundle.manifest().decoder;
  return decoder && decoder->layers.front().gate_up.front().format == WeightFormat::kInt4;
}

// Shares out the panels. `multiply` gets each one's weights, scales, first column and `Ahead`.
template <class Multiply>
void for_each_panel(const Projection& projection, size_t panel_bytes, Threads& threads,
                    std::span<WeightStream> streams, const Multiply& multiply) {
  const size_t panels = in_whole_panels(projection.columns) / kPanel, parts = threads.count();
  require_fit(projection.panels.size() == panels * panel_bytes &&
              projection.scales.size() == panels * kPanel);
  threads.in_parallel([&](size_t part) {
    for (size_t panel = panels * part / parts; panel < panels * (part + 1) / parts; ++panel) {
      const size_t column = panel * kPanel;
      const int8_t* weights = &projection.panels[panel * panel_bytes];
      multiply(weights, &projection.scales[column], column,
               streams[part].during_panel(weights, panel_bytes));
    }
  });
}

}  // namespace

Operators::Operators(const Bundle& bundle, const Kernels& kernels)
    : kernels_(kernels),
      shape_(bundle.shape()),
      row_cost_(kernels.row_cost * (has_four_bits(bundle) ? 2.0 : 1.0)),
      cache_(shape_) {
  const size_t width = shape_.kv_width();
  const auto first = bundle.table<float>("first_kv", shape_.layers * width);
  for (size_t layer = 0; layer < shape_.layers; ++layer) {
    kernels_.to_half(&first[layer * width], width, cache_.at(layer, 0));
  }
}

float Operators::inverse_rms(const float* row, size_t size, float epsilon) const {
  return 1 / std::sqrt(kernels_.dot(row, row, size) / static_cast<float>(size) + epsilon);
}

QuantisedRows Operators::quantise(std::span<const float> input, size_t rows,
                                  const Projection& projection) {
  const size_t width = input.size() / rows;
  const size_t size = projection.preparation == Preparation::kSwiGlu ? width / 2 : width;
  require_fit(size > 0 && size < kMostColumns);
  const size_t depth = in_whole_panels(size);
  int8_t* values = at_least(scratch_.values, rows * depth).data();
  float* scales = at_least(scratch_.scales, rows).data();
  int32_t* sums = at_least(scratch_.sums, rows).data();
  for (size_t r = 0; r < rows; ++r) {
    const float* row = &input[r * width];
    if (projection.preparation == Preparation::kSwiGlu) {
      float* gated = at_least(scratch_.row, size).data();
      kernels_.fetch(streams_[0].meanwhile(size));
      kernels_.gate(row, row + size, size, gated);
      row = gated;
    }
    kernels_.fetch(streams_[0].meanwhile(size / 2));
    scales[r] = kernels_.quantise(row, size, values + r * depth, sums + r);
    std::fill(values + r * depth + size, values + (r + 1) * depth, 0);
    if (projection.preparation == Preparation::kRmsNorm) {
      scales[r] *= inverse_rms(row, size, projection.epsilon);
    }
  }
  return {values, scales, sums, rows, depth};
}

void Operators::multiply_bytes(QuantisedRows rows, const Projection& projection, float* out,
                               Threads& threads) {
  if (rows.count > 1 && kernels_.arrange != nullptr) {
    int32_t* arranged = at_least(scratch_.arranged, arranged_size(rows)).data();
    kernels_.arrange(rows, arranged);
    rows.arranged = arranged;
  }
  const auto multiply = [&](const int8_t* panel, const float* scales, size_t column, Ahead ahead) {
    QuantisedRows own = rows;
    own.ahead = ahead;
    kernels_.multiply_panel(own, panel, scales, out + column, projection.scales.size());
  };
  for_each_panel(projection, kPanel * rows.depth, threads, streams_, multiply);
}

void Operators::multiply_nibbles(const QuantisedRows& rows, const Projection& projection,
                                 float* out, Threads& threads) {
  const size_t length = rows.depth / kNibbleBlock;
  RowBlock* blocks = at_least(scratch_.blocks, rows.count * length).data();
  kernels_.split_blocks(rows.values, rows.count * length, blocks);
  const auto multiply = [&](const int8_t* panel, const float* scales, size_t column, Ahead ahead) {
    const BlockedRows split{blocks, rows.scales, rows.count, length, ahead};
    kernels_.multiply_nibble_panel(split, panel, scales, out + column, projection.scales.size());
  };
  for_each_panel(projection, kBlockBytes * length, threads, streams_, multiply);
}

void Operators::project(const Pass& pass, const Projection& projection,
                        std::span<const float> input, std::span<const float> residual,
                        std::span<float> out, Threads& threads) {
  if (pass.is_stopped()) return;
  const size_t rows = pass.rows(), columns = projection.columns, stride = in_whole_panels(columns);
  streams_.resize(threads.count());
  for (WeightStream& stream : streams_) stream.begin_product(rows, threads.count());
  const QuantisedRows rounded = quantise(input, rows, projection);
  float* products =
      stride == columns ? out.data() : at_least(scratch_.padded, rows * stride).data();
  if (projection.format == WeightFormat::kInt4) {
    multiply_nibbles(rounded, projection, products, threads);
  } else {
    multiply_bytes(rounded, projection, products, threads);
  }
  for (size_t r = 0; stride != columns && r < rows; ++r) {
    std::copy_n(products + r * stride, columns, &out[r * columns]);
  }
  if (residual.empty()) return;
  require_fit(residual.size() == out.size());
  kernels_.add(residual.data(), out.size(), out.data());
}

void Operators::add_bias(const Pass& pass, std::span<const float> bias,
                         std::span<float> rows) const {
  require_fit(rows.size() == pass.rows() * bias.size());
  for (size_t at = 0; at < rows.size(); at += bias.size()) {
    kernels_.add(bias.data(), bias.size(), &rows[at]);
  }
}

void Operators::normalise_heads(const Pass& pass, std::span<const float> gains, float epsilon,
                                std::span<float> rows) const {
  if (pass.is_stopped()) return;
  const size_t width = rows.size() / pass.rows(), size = shape_.head_size;
  require_fit(gains.size() <= width && gains.size() % size == 0);
  for (size_t r = 0; r < pass.rows(); ++r) {
    for (size_t first = 0; first < gains.size(); first += size) {
      float* head = &rows[r * width + first];
      const float scale = inverse_rms(head, size, epsilon);
      for (size_t i = 0; i < size; ++i) head[i] *= scale * gains[first + i];
    }
  }
}

size_t Operators::query_width(size_t layer) const {
  return shape_.groups[layer] * shape_.head_size * (shape_.heads / shape_.kv_heads);
}

float* Operators::rope_and_store(const Pass& pass, size_t layer, std::span<const float> qkv,
                                 const RopeTables& rope) {
  const size_t rows = pass.rows();
  const size_t head_size = shape_.head_size, half = head_size / 2;
  const size_t key_width = shape_.groups[layer] * head_size;
  const size_t query_width = this->query_width(layer);
  const auto [cosines, sines] = rope;
  require_fit(qkv.size() == rows * (query_width + 2 * key_width) &&
              cosines.size() == shape_.positions * half && sines.size() == cosines.size());
  float* queries = at_least(scratch_.queries, rows * query_width).data();
  float* keys = at_least(scratch_.row, key_width).data();
  for (size_t r = 0; r < rows; ++r) {
    const std::vector<Slot>& path = pass.paths[r];
    const float* cos = &cosines[(path.size() - 1) * half];
    const float* sin = &sines[(path.size() - 1) * half];
    const auto rotate = [&](const float* from, size_t width, float scale, float* to) {
      for (size_t head = 0; head < width; head += head_size) {
        kernels_.rotate(from + head, half, scale, cos, sin, to + head);
      }
    };
    const float* row = &qkv[r * (query_width + 2 * key_width)];
    rotate(row, query_width, 1 / std::sqrt(static_cast<float>(head_size)),
           queries + r * query_width);
    rotate(row + query_width, key_width, 1, keys);
    uint16_t* slot = cache_.at(layer, path.back());
    kernels_.to_half(keys, key_width, slot);
    kernels_.to_half(row + query_width + key_width, key_width, slot + shape_.kv_width() / 2);
  }
  return queries;
}

void Operators::attend(const Pass& pass, size_t layer, std::span<const float> qkv,
                       const RopeTables& rope, std::span<float> out, Threads& threads) {
  if (pass.is_stopped()) return;
  const size_t rows = pass.rows();
  const size_t head_size = shape_.head_size, group = shape_.heads / shape_.kv_heads;
  const size_t kv_heads = shape_.groups[layer];
  float* queries = rope_and_store(pass, layer, qkv, rope);
  streams_.resize(threads.count());
  const size_t room = group * in_whole_panels(shape_.positions);
  float* scores = at_least(scratch_.scores, threads.count() * room).data();
  threads.in_parallel([&](size_t part) {
    // Rows of one K/V head follow each other, while its keys are in the processor's cache.
    for (size_t task = part; task < kv_heads * rows; task += threads.count()) {
      const size_t kv_head = task / rows, r = task % rows;
      const size_t first = (r * kv_heads + kv_head) * group * head_size;
      const uint16_t* keys = cache_.at(layer, 0) + kv_head * head_size;
      const std::vector<Slot>& path = pass.paths[r];
      const bool is_cold = r < threads.count();
      kernels_.attend(
          {.queries = queries + first,
           .heads = group,
           .head_size = head_size,
           .keys = keys,
           .values = keys + shape_.kv_width() / 2,
           .stride = shape_.kv_width(),
           .slots = path.data(),
           .count = path.size(),
           .scores = scores + part * room,
           .out = &out[first],
           .is_cold = is_cold,
           .ahead = streams_[part].meanwhile(is_cold ? 0 : path.size() * kBytesInScore * group)});
    }
  });
}

void Operators::final_norm(const Pass& pass, std::span<const float> input,
                           std::span<const float> matrix, float epsilon,
                           std::span<float> out) const {
  if (pass.is_stopped()) return;
  const size_t rows = pass.rows(), size = shape_.hidden;
  require_fit(input.size() == out.size() && matrix.size() == size * size);
  // A few rows stay in the nearest cache while the matrix goes past.
  std::array<float, 8> scales{};
  for (size_t first = 0; first < rows; first += scales.size()) {
    const size_t end = std::min(first + scales.size(), rows);
    for (size_t r = first; r < end; ++r) {
      scales[r - first] = inverse_rms(&input[r * size], size, epsilon);
    }
    for (size_t i = 0; i < size; ++i) {
      kernels_.fetch(
          {reinterpret_cast<uintptr_t>(&matrix[i * size]) + kNear, size * sizeof(float)});
      for (size_t r = first; r < end; ++r) {
        out[r * size + i] =
            kernels_.dot(&matrix[i * size], &input[r * size], size) * scales[r - first];
      }
    }
  }
}

}  // namespace ec
