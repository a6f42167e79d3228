// The reference that the SIMD sets are tested against.
#include <bit>
#include <cmath>

#include "engine/kernels/generic.h"

namespace ec {
namespace {

struct Scalar {
  using Vec = float;
  static constexpr size_t kLanes = 1;
  static constexpr size_t kTileRows = 1;
  static constexpr size_t kNibbleRows = 1;

  static Vec splat(float value) { return value; }
  static Vec load(const float* from) { return *from; }
  static void store(float* to, Vec vec) { *to = vec; }
  static void store_bytes(int8_t* to, Vec vec) { *to = static_cast<int8_t>(vec); }
  static Vec fma(Vec a, Vec b, Vec c) { return a * b + c; }
  // Like the SIMD instructions, these give `b` where `a` is NaN.
  static Vec max(Vec a, Vec b) { return a > b ? a : b; }
  static Vec min(Vec a, Vec b) { return a < b ? a : b; }
  static Vec round(Vec vec) { return std::nearbyint(vec); }
  static Vec power_of_two(Vec n) {
    return std::bit_cast<float>(static_cast<uint32_t>(n + 127) << 23U);
  }
  static void store_sums(float* to, Vec a, Vec b, Vec c, Vec d) {
    to[0] = a;
    to[1] = b;
    to[2] = c;
    to[3] = d;
  }
  static float largest(Vec vec) { return vec; }
  static void prefetch(const void*) {}

  // The formats' exponent biases differ by 112. Values are finite.
  static Vec load_half(const uint16_t* from) {
    const float magnitude = std::bit_cast<float>((*from & 0x7FFFU) << 13U) * 0x1p112F;
    return (*from & 0x8000U) != 0 ? -magnitude : magnitude;
  }
  static void store_half(uint16_t* to, Vec vec) {
    // A subnormal would be rounded twice below. Floats near 0.5 have its step, 2^-24.
    const float given = std::abs(vec), rounded = given < 0x1p-14F ? given + 0.5F - 0.5F : given;
    const auto bits = std::bit_cast<uint32_t>(rounded * 0x1p-112F);
    const uint32_t nearest_even = (bits + 0xFFFU + ((bits >> 13U) & 1U)) >> 13U;
    *to = static_cast<uint16_t>(nearest_even | (std::signbit(vec) ? 0x8000U : 0U));
  }

  template <size_t Rows>
  static void multiply_tile(const QuantisedRows& rows, size_t first, const int8_t* panel,
                            const float* scales, float* out, size_t) {
    const int8_t* row = rows.values + first * rows.depth;
    int32_t totals[kPanel] = {};
    for (size_t at = 0; at < rows.depth; at += kGroup) {
      for (int32_t& total : totals) {
        for (size_t i = 0; i < kGroup; ++i) total += row[at + i] * *panel++;
      }
    }
    for (size_t column = 0; column < kPanel; ++column) {
      out[column] = static_cast<float>(totals[column]) * rows.scales[first] * scales[column];
    }
  }

  template <size_t Rows>
  static void multiply_nibble_tile(const BlockedRows& rows, size_t first, const int8_t* panel,
                                   const float* scales, float* out, size_t) {
    uint32_t totals[kPanel] = {};
    for (size_t block = 0; block < rows.length; ++block, panel += kBlockBytes) {
      const RowBlock& row = rows.blocks[first * rows.length + block];
      const auto* pairs = reinterpret_cast<const uint8_t*>(panel + kPanel);
      int32_t sums[kPanel] = {};
      for (size_t at = 0; at < kNibbleBlock / 2; at += kGroup) {
        for (int32_t& sum : sums) {
          for (size_t i = at; i < at + kGroup; ++i, ++pairs) {
            sum += *pairs % 16 * row.even[i] + *pairs / 16 * row.odd[i];
          }
        }
      }
      for (size_t column = 0; column < kPanel; ++column) {
        totals[column] += static_cast<uint32_t>((sums[column] + row.offset) * panel[column]);
      }
    }
    for (size_t column = 0; column < kPanel; ++column) {
      const auto total = static_cast<int32_t>(totals[column]);
      out[column] = static_cast<float>(total) * rows.scales[first] * scales[column];
    }
  }

  static int32_t dot_row(const int8_t* row, const int16_t* query, size_t size) {
    int32_t total = 0;
    for (size_t at = 0; at < size; ++at) total += row[at] * query[at];
    return total;
  }

  static int32_t dot_nibble_row(const uint8_t* row, const int8_t* query, size_t size) {
    int32_t total = 0;
    for (size_t at = 0; at < size; ++at) {
      total += row[at] % 16 * query[at] + row[at] / 16 * query[size + at];
    }
    return total;
  }
};

}  // namespace

const Kernels kScalarKernels = Generic<Scalar>::table("scalar", 1);

}  // namespace ec
