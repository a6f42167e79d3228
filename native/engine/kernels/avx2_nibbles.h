// Exact four-bit products with AVX2. A nibble is so small that a whole block adds up in 16 bits,
// and the instruction that widens the sums applies the block's multiplier for nothing.
//
// Everything is static, since only avx2.cpp is compiled for the set.
#pragma once

#include <immintrin.h>

#include "engine/kernels/avx2_products.h"

namespace ec::avx2 {

// Eight multipliers, each in both halves of its column's lane.
static inline __m256i load_multipliers(const int8_t* from) {
  const __m256i places = _mm256_setr_epi64x(0x0101010100000000, 0x0303030302020202,
                                            0x0505050504040404, 0x0707070706060606);
  const __m256i bytes = _mm256_broadcastq_epi64(_mm_loadu_si64(from));
  return _mm256_srai_epi16(_mm256_shuffle_epi8(bytes, places), 8);
}

static inline __m256i load_group(const int8_t* values) {
  return _mm256_broadcastd_epi32(_mm_loadu_si32(values));
}

// Adds one block's products for `Vecs` vectors of columns, from the vector `v` on.
//
// A column has two 16-bit sums, of 16 products each, and each starts from half the offset. So it
// holds 16 values times -4 to 11, and the other 16 times -4: at most 16 * 15 * 127 in size.
template <size_t Rows, size_t Vecs>
static inline void add_block(const RowBlock* row, size_t length, const int8_t* block, size_t v,
                             __m256i (*totals)[kPanelVecs]) {
  const __m256i mask = _mm256_set1_epi8(15);
  __m256i sums[Rows][Vecs];
#pragma GCC unroll 8
  for (size_t i = 0; i < Rows * Vecs; ++i) {
    const auto half =
        static_cast<int16_t>(static_cast<uint32_t>(row[i / Vecs * length].offset) >> 1U);
    sums[i / Vecs][i % Vecs] = _mm256_set1_epi16(half);
  }
  const auto add = [&](size_t r, size_t i, __m256i nibbles, __m256i values) {
    sums[r][i] = _mm256_add_epi16(sums[r][i], _mm256_maddubs_epi16(nibbles, values));
    pin(sums[r][i]);
  };
#pragma GCC unroll 4
  for (size_t group = 0; group < kBlockGroups; ++group) {
    const int8_t* pairs = block + kPanel + (group * kPanelVecs + v) * kVecBytes;
    if constexpr (Rows == 1) {
      const __m256i even = load_group(row->even + group * kGroup);
      const __m256i odd = load_group(row->odd + group * kGroup);
#pragma GCC unroll 8
      for (size_t i = 0; i < Vecs; ++i) {
        const __m256i bytes = load_256(pairs + i * kVecBytes);
        add(0, i, _mm256_and_si256(bytes, mask), even);
        add(0, i, _mm256_and_si256(_mm256_srli_epi16(bytes, 4), mask), odd);
      }
    } else {
#pragma GCC unroll 2
      for (int shift = 0; shift <= 4; shift += 4) {
        __m256i nibbles[Vecs];
#pragma GCC unroll 4
        for (size_t i = 0; i < Vecs; ++i) {
          const __m256i bytes = load_256(pairs + i * kVecBytes);
          nibbles[i] = _mm256_and_si256(_mm256_srli_epi16(bytes, shift), mask);
        }
#pragma GCC unroll 4
        for (size_t r = 0; r < Rows; ++r) {
          const RowBlock& own = row[r * length];
          const __m256i values = load_group((shift == 0 ? own.even : own.odd) + group * kGroup);
#pragma GCC unroll 4
          for (size_t i = 0; i < Vecs; ++i) add(r, i, nibbles[i], values);
        }
      }
    }
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < Vecs; ++i) {
    const __m256i multipliers = load_multipliers(block + (v + i) * kColumnsInVec);
#pragma GCC unroll 4
    for (size_t r = 0; r < Rows; ++r) {
      __m256i& total = totals[r][v + i];
      total = _mm256_add_epi32(total, _mm256_madd_epi16(sums[r][i], multipliers));
    }
  }
}

template <size_t Rows>
static inline void multiply_nibble_tile(const BlockedRows& rows, size_t first, const int8_t* panel,
                                        const float* scales, float* out, size_t stride) {
  constexpr size_t kVecs = Rows == 1 ? 8 : Rows == 2 ? 4 : 2;
  constexpr size_t kBytesAhead = 4096;
  const RowBlock* row = rows.blocks + first * rows.length;
  __m256i totals[Rows][kPanelVecs] = {};
  for (size_t block = 0; block < rows.length; ++block, panel += kBlockBytes) {
    if (first == 0) {
#pragma GCC unroll 17
      for (size_t at = 0; at < kBlockBytes; at += kCacheLine) {
        prefetch_line(panel + kBytesAhead + at);
      }
    }
#pragma GCC unroll 1
    for (size_t v = 0; v < kPanelVecs; v += kVecs) {
      EC_KEEP_IN_REGISTER("r", row);  // no registers are left to hold values between calls
      add_block<Rows, kVecs>(row + block, rows.length, panel, v, totals);
    }
  }
  for (size_t r = 0; r < Rows; ++r) {
    store_scaled(totals[r], rows.scales[first + r], scales, out + r * stride);
  }
}

}  // namespace ec::avx2
