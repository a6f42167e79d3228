// Exact products with WebAssembly's vectors, which multiply nothing narrower than 16 bits. A vector
// of weights holds four columns, and each column has two 16-bit lanes.
#pragma once

#include <wasm_simd128.h>

#include "engine/kernels/kernels.h"

namespace ec::simd128 {

using Floats [[gnu::vector_size(16)]] = float;

constexpr size_t kColumnsInVec = 4;
constexpr size_t kVecBytes = kColumnsInVec * kGroup;
constexpr size_t kPanelVecs = kPanel / kColumnsInVec;

static inline v128_t low_bytes(v128_t pairs) { return wasm_i16x8_shr(wasm_i16x8_shl(pairs, 8), 8); }
static inline v128_t high_bytes(v128_t pairs) { return wasm_i16x8_shr(pairs, 8); }

// The two lanes of one group, for every column. Volatile keeps it a load, which costs the vector
// units nothing, and keeps the compiler from holding more of them than there are registers.
static inline v128_t load_group(const v128_t* groups, size_t group) {
  return wasm_i32x4_splat(reinterpret_cast<const volatile int32_t*>(groups)[group]);
}

static inline void store_scaled(const v128_t* totals, float row_scale, const float* scales,
                                float* out) {
  for (size_t v = 0; v < kPanelVecs; ++v) {
    const v128_t total =
        wasm_f32x4_mul(wasm_f32x4_convert_i32x4(totals[v]), wasm_f32x4_splat(row_scale));
    wasm_v128_store(out + v * kColumnsInVec,
                    wasm_f32x4_mul(total, wasm_v128_load(scales + v * kColumnsInVec)));
  }
}

// It takes a few groups at a time, so that memory is read nearly in order.
template <size_t Rows>
static inline void multiply_tile(const QuantisedRows& rows, size_t first, const int8_t* panel,
                                 const float* scales, float* out, size_t stride) {
  constexpr size_t kVecs = Rows == 1 ? 4 : 2, kStep = 2 * kVecBytes;
  v128_t totals[Rows][kPanelVecs] = {};
  for (size_t at = 0; at < rows.depth; at += kStep, panel += kStep * kPanel) {
    v128_t low[Rows][2], high[Rows][2];
    for (size_t r = 0; r < Rows; ++r) {
      for (size_t i = 0; i < 2; ++i) {
        const v128_t values =
            wasm_v128_load(rows.values + (first + r) * rows.depth + at + i * kVecBytes);
        low[r][i] = low_bytes(values);
        high[r][i] = high_bytes(values);
      }
    }
#pragma GCC unroll 1
    for (size_t v = 0; v < kPanelVecs; v += kVecs) {
      v128_t sums[Rows][kVecs];
      for (size_t i = 0; i < Rows * kVecs; ++i) {
        sums[i / kVecs][i % kVecs] = totals[i / kVecs][v + i % kVecs];
      }
#pragma GCC unroll 1
      for (size_t group = 0; group < kStep / kGroup; ++group) {
        for (size_t i = 0; i < kVecs; ++i) {
          const v128_t weights = wasm_v128_load(panel + (group * kPanelVecs + v + i) * kVecBytes);
          for (size_t r = 0; r < Rows; ++r) {
            sums[r][i] += wasm_i32x4_dot_i16x8(low_bytes(weights), load_group(low[r], group)) +
                          wasm_i32x4_dot_i16x8(high_bytes(weights), load_group(high[r], group));
          }
        }
      }
      for (size_t i = 0; i < Rows * kVecs; ++i) {
        totals[i / kVecs][v + i % kVecs] = sums[i / kVecs][i % kVecs];
      }
    }
  }
  for (size_t r = 0; r < Rows; ++r) {
    store_scaled(totals[r], rows.scales[first + r], scales, out + r * stride);
  }
}

// A lane holds four nibbles. Shifted down to one of them, it also holds 16 times the lane that is
// shifted to the next. So each factor takes off 16 times the value before, and no nibble needs a
// mask. The sums wrap on the way, and end within 16 bits, as those of AVX2 do.
constexpr size_t kNibblesInLane = 4;

static inline void write_factors(const RowBlock& row, v128_t* factors) {
  const v128_t even = wasm_v128_load(row.even), odd = wasm_v128_load(row.odd);
  const v128_t values[] = {low_bytes(even), low_bytes(odd), high_bytes(even), high_bytes(odd)};
  factors[0] = values[0];
  for (size_t i = 1; i < kNibblesInLane; ++i) {
    factors[i] = wasm_i16x8_sub(values[i], wasm_i16x8_shl(values[i - 1], 4));
  }
}

// Four multipliers, each in both lanes of its column.
static inline v128_t load_multipliers(const int8_t* from) {
  const v128_t bytes = wasm_v128_load32_zero(from);
  return high_bytes(
      wasm_i8x16_shuffle(bytes, bytes, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3));
}

template <size_t Rows>
static inline void multiply_nibble_tile(const BlockedRows& rows, size_t first, const int8_t* panel,
                                        const float* scales, float* out, size_t stride) {
  constexpr size_t kVecs = Rows == 1 ? 4 : 2;
  v128_t totals[Rows][kPanelVecs] = {};
  for (size_t block = 0; block < rows.length; ++block, panel += kBlockBytes) {
    v128_t factors[Rows][kNibblesInLane];
    int16_t half_offsets[Rows];
    for (size_t r = 0; r < Rows; ++r) {
      const RowBlock& row = rows.blocks[(first + r) * rows.length + block];
      write_factors(row, factors[r]);
      half_offsets[r] = static_cast<int16_t>(row.offset / 2);
    }
#pragma GCC unroll 1
    for (size_t v = 0; v < kPanelVecs; v += kVecs) {
      v128_t sums[Rows][kVecs];
      for (size_t i = 0; i < Rows * kVecs; ++i) {
        sums[i / kVecs][i % kVecs] = wasm_i16x8_splat(half_offsets[i / kVecs]);
      }
#pragma GCC unroll 1
      for (size_t group = 0; group < kBlockGroups; ++group) {
        const int8_t* pairs = panel + kPanel + (group * kPanelVecs + v) * kVecBytes;
        v128_t lanes[kVecs];
        for (size_t i = 0; i < kVecs; ++i) lanes[i] = wasm_v128_load(pairs + i * kVecBytes);
#pragma GCC unroll 4
        for (size_t nibble = 0; nibble < kNibblesInLane; ++nibble) {
          for (size_t r = 0; r < Rows; ++r) {
            const v128_t factor = load_group(&factors[r][nibble], group);
            for (size_t i = 0; i < kVecs; ++i) {
              sums[r][i] = wasm_i16x8_add(sums[r][i], wasm_i16x8_mul(lanes[i], factor));
            }
          }
          for (v128_t& lane : lanes) lane = wasm_u16x8_shr(lane, 4);
        }
      }
      for (size_t i = 0; i < kVecs; ++i) {
        const v128_t multipliers = load_multipliers(panel + (v + i) * kColumnsInVec);
        for (size_t r = 0; r < Rows; ++r) {
          totals[r][v + i] =
              wasm_i32x4_add(totals[r][v + i], wasm_i32x4_dot_i16x8(sums[r][i], multipliers));
        }
      }
    }
  }
  for (size_t r = 0; r < Rows; ++r) {
    store_scaled(totals[r], rows.scales[first + r], scales, out + r * stride);
  }
}

}  // namespace ec::simd128
