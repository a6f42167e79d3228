// Exact products with WebAssembly's vectors, which multiply nothing narrower than 16 bits. A vector
// of weights holds four columns, and each column has two 16-bit lanes.
#pragma once

#include <wasm_simd128.h>

#include <cstring>

#include "engine/kernels/kernels.h"

namespace ec::simd128 {

constexpr size_t kColumnsInVec = 4;
constexpr size_t kVecBytes = kColumnsInVec * kGroup;
constexpr size_t kPanelVecs = kPanel / kColumnsInVec;
constexpr size_t kBlockRows = 32;  // their totals stay in the nearest cache

using Totals = v128_t[kPanelVecs];

static inline v128_t low_bytes(v128_t pairs) { return wasm_i16x8_shr(wasm_i16x8_shl(pairs, 8), 8); }
static inline v128_t high_bytes(v128_t pairs) { return wasm_i16x8_shr(pairs, 8); }

// Four bytes, for every column. Volatile keeps it a load, which costs the vector units nothing, and
// keeps the compiler from holding more of them than there are registers.
static inline v128_t load_group(const void* groups, size_t group) {
  return wasm_i32x4_splat(static_cast<const volatile int32_t*>(groups)[group]);
}

// An engine would build a known constant anew at each use.
static inline v128_t in_register(int32_t lane) { return load_group(&lane, 0); }

static inline void store_scaled(const Totals& totals, int32_t offset, float row_scale,
                                const float* scales, float* out) {
#pragma GCC unroll 1
  for (size_t v = 0; v < kPanelVecs; ++v) {
    const v128_t total =
        wasm_f32x4_mul(wasm_f32x4_convert_i32x4(totals[v] + offset), wasm_f32x4_splat(row_scale));
    wasm_v128_store(out + v * kColumnsInVec,
                    wasm_f32x4_mul(total, wasm_v128_load(scales + v * kColumnsInVec)));
  }
}

// Eight vectors of weights stay in registers while they meet every row, and the totals stay in
// memory. So the weights are unpacked once and read in order, which stands in for a prefetch.
//
// `unpack` gives two parts for four columns. Each has a word of factors in each row, and these lie
// `Apart` words from each other.
template <size_t Apart, class Unpack, class AddProduct>
static inline void add_parts(const int8_t* weights, const int32_t* factors, size_t row_words,
                             size_t count, Totals* totals, Unpack unpack, AddProduct add_product) {
  constexpr size_t kVecs = 4;
  const int32_t* end = factors + count * row_words;
#pragma GCC unroll 1
  for (v128_t* first = *totals; first != *totals + kPanelVecs; first += kVecs) {
    v128_t parts[kVecs][2];
    for (size_t v = 0; v < kVecs; ++v, weights += kVecBytes) unpack(weights, parts[v]);
    v128_t* sums = first;
    const int32_t* row = factors;
#pragma GCC unroll 1
    do {
      const v128_t one = load_group(row, 0), other = load_group(row, Apart);
      for (size_t v = 0; v < kVecs; ++v) {
        sums[v] = add_product(add_product(sums[v], parts[v][0], one), parts[v][1], other);
      }
      sums += kPanelVecs;
    } while ((row += row_words) != end);
  }
}

template <auto MultiplyBlock>
static void multiply_panel(const QuantisedRows& rows, const int8_t* panel, const float* scales,
                           float* out, size_t stride) {
  for (size_t first = 0; first < rows.count; first += kBlockRows) {
    const size_t count = rows.count - first < kBlockRows ? rows.count - first : kBlockRows;
    MultiplyBlock({rows.values + first * rows.depth, rows.scales + first, rows.sums + first, count,
                   rows.depth},
                  panel, scales, out + first * stride, stride);
  }
}

// With 128 added to its low byte, a lane is that byte plus 256 times the high one. So the high
// byte's factor takes off 256 times the low one's, and the low byte needs no shifts.
static inline void multiply_block(const QuantisedRows rows, const int8_t* panel,
                                  const float* scales, float* out, size_t stride) {
  constexpr size_t kGroups = kVecBytes / kGroup;
  const auto unpack = [low_signs = in_register(0x00800080)](const int8_t* from, v128_t* parts) {
    parts[0] = wasm_v128_load(from) ^ low_signs;
    parts[1] = high_bytes(wasm_v128_load(from));
  };
  const auto add_product = [](v128_t sum, v128_t weights, v128_t factors) {
    return sum + wasm_i32x4_dot_i16x8(weights, factors);
  };
  Totals totals[kBlockRows];
  v128_t low_sums[kBlockRows];
  std::memset(totals, 0, rows.count * sizeof *totals);
  std::memset(low_sums, 0, rows.count * sizeof *low_sums);
  for (size_t at = 0; at < rows.depth; at += kVecBytes) {
    alignas(v128_t) int32_t factors[kBlockRows * 2 * kGroups];
    for (size_t r = 0; r < rows.count; ++r) {
      const v128_t pairs = wasm_v128_load(rows.values + r * rows.depth + at);
      int32_t* own = factors + r * 2 * kGroups;
      wasm_v128_store(own, low_bytes(pairs));
      wasm_v128_store(own + kGroups, wasm_i16x8_sub(high_bytes(pairs), wasm_i16x8_shl(pairs, 8)));
      low_sums[r] += wasm_i32x4_extadd_pairwise_i16x8(low_bytes(pairs));
    }
#pragma GCC unroll 1
    for (size_t group = 0; group < kGroups; ++group, panel += kPanel * kGroup) {
      add_parts<kGroups>(panel, factors + group, 2 * kGroups, rows.count, totals, unpack,
                         add_product);
    }
  }
  for (size_t r = 0; r < rows.count; ++r) {
    store_scaled(totals[r], -128 * __builtin_reduce_add(low_sums[r]), rows.scales[r], scales,
                 out + r * stride);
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
  Totals totals[Rows] = {};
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
    store_scaled(totals[r], 0, rows.scales[first + r], scales, out + r * stride);
  }
}

}  // namespace ec::simd128
