#include "engine/model/coarse_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ec {

CoarseTable::CoarseTable(const Bundle& bundle, const VocabularyTable& table, const Kernels& kernels)
    : table_(table),
      kernels_(kernels),
      depth_(in_whole_panels(table.width())),
      transform_(bundle.table<int8_t>("coarse_turn", table.width() * table.width())),
      transform_scales_(bundle.table<float>("coarse_turn_scales", table.width())),
      transform_rows_(table.width()),
      rows_(bundle.table<char>("coarse_rows", bundle.shape().tokens * depth_ / 2)),
      scales_(bundle.table<float>("coarse_scales", bundle.shape().tokens)),
      radii_(bundle.table<float>("coarse_radii", bundle.shape().tokens)),
      norms_(bundle.table<float>("coarse_norms", 3)) {
  std::iota(transform_rows_.begin(), transform_rows_.end(), 0);
}

CoarseTable::Bound CoarseTable::estimate(const State& state, Range range, float* logits) const {
  const size_t width = table_.width();
  Wiped<int32_t> products(width);
  kernels_.dot_rows(transform_.data(), width, transform_rows_.data(), width, state.values.data(),
                    products.data());
  Wiped<double> transformed(width);
  double peak = 1e-30;
  for (size_t i = 0; i < width; ++i) {
    transformed[i] = products[i] * static_cast<double>(state.scale) * transform_scales_[i];
    peak = std::max(peak, std::abs(transformed[i]));
  }

  const double step = peak / 127;
  Wiped<int8_t> query(depth_);
  double squares = 0, lost_squares = 0;
  int32_t sum = 0;
  for (size_t i = 0; i < width; ++i) {
    query[i] = static_cast<int8_t>(std::lround(transformed[i] / step));
    const double lost = transformed[i] - query[i] * step;
    squares += transformed[i] * transformed[i];
    lost_squares += lost * lost;
    sum += query[i];
  }

  // A nibble n stands for n - 7.5.
  const auto half_step = static_cast<float>(step / 2);
  const float* biases = table_.biases().data();
  const auto* rows = reinterpret_cast<const uint8_t*>(rows_.data());
  std::array<int32_t, 256> batch;
  for (size_t first = range.begin; first < range.end; first += batch.size()) {
    const size_t count = std::min<size_t>(batch.size(), range.end - first);
    kernels_.dot_nibbles(rows + first * depth_ / 2, depth_, count, query.data(), batch.data());
    for (size_t i = 0; i < count; ++i) {
      const auto product = static_cast<float>(2 * batch[i] - 15 * sum);
      logits[first + i] = product * half_step * scales_[first + i] + biases[first + i];
    }
  }

  const double size = std::sqrt(squares), lost = std::sqrt(lost_squares);
  const double reach = size + norms_[0] * lost + 1e-30;
  const double share = (norms_[1] * size + norms_[2] * lost) / reach;
  return {static_cast<float>(reach), static_cast<float>(std::max(share * share, 1.0))};
}

size_t CoarseTable::bytes_read(Range range) const {
  return transform_.size() + range.size() * (depth_ / 2 + 3 * sizeof(float));
}

}  // namespace ec
