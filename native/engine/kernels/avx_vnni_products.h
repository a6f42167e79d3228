// INT8 products with the dot-product instruction in its AVX2 form. Intel's laptops have that, and
// no AVX-512.
//
// Everything is static, since only avx2.cpp is compiled for the set.
#pragma once

#include <immintrin.h>

#include "engine/kernels/avx2_products.h"

namespace ec::avx_vnni {

using avx2::kBlockRows;
using avx2::kPanelVecs;
using avx2::kVecBytes;

constexpr size_t kTileRows = 6;

// Not the intrinsic, whose flag would let the compiler use the instruction for plain AVX2 too.
static inline void add_dots(__m256i& totals, __m256i unsigned_bytes, __m256i signed_bytes) {
#ifdef EC_MSVC
  totals = _mm256_dpbusd_avx_epi32(totals, unsigned_bytes, signed_bytes);
#else
  __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(totals) : "x"(unsigned_bytes), "x"(signed_bytes));
#endif
}

// Adds the products of kPanel inputs. Registers hold only two vectors of columns, so it sweeps the
// same few weights several times, and prefetches in the order of memory meanwhile.
template <size_t Rows>
static inline void add_tile(const int8_t* values, size_t depth, size_t count, const int8_t* weights,
                            __m256i* totals) {
  if constexpr (Rows > 1) {
    if (count < Rows) return add_tile<Rows - 1>(values, depth, count, weights, totals);
  }
  const __m256i sign_bits = _mm256_set1_epi8(-128);
  const int8_t* ahead = weights + kNear;
#pragma GCC unroll 1
  for (size_t v = 0; v < kPanelVecs; v += 2) {
    __m256i sums[2 * Rows];
#pragma GCC unroll 12
    for (size_t i = 0; i < 2 * Rows; ++i) sums[i] = totals[i / 2 * kPanelVecs + v + i % 2];
#pragma GCC unroll 1
    for (size_t at = 0; at < kPanel; at += kGroup, ahead += kCacheLine) {
      prefetch_line(ahead);
      const int8_t* line = weights + at * kPanel + v * kVecBytes;
      const __m256i left = _mm256_xor_si256(load_256(line), sign_bits);
      const __m256i right = _mm256_xor_si256(load_256(line + kVecBytes), sign_bits);
#pragma GCC unroll 6
      for (size_t r = 0; r < Rows; ++r) {
        const __m256i group = _mm256_broadcastd_epi32(_mm_loadu_si32(values + r * depth + at));
        add_dots(sums[2 * r], left, group);
        add_dots(sums[2 * r + 1], right, group);
      }
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < 2 * Rows; ++i) totals[i / 2 * kPanelVecs + v + i % 2] = sums[i];
  }
}

// The instruction multiplies unsigned by signed bytes, so 128 is added to each weight and
// 128 times the row's sum is taken off again.
static inline void multiply_panel(const QuantisedRows& rows, const int8_t* panel,
                                  const float* scales, float* out, size_t stride) {
  for (size_t first = 0; first < rows.count; first += kBlockRows) {
    const size_t count = avx2::rows_in_block(rows, first);
    alignas(kCacheLine) __m256i totals[kBlockRows * kPanelVecs];
    for (size_t i = 0; i < count * kPanelVecs; ++i) {
      totals[i] = _mm256_set1_epi32(-128 * rows.sums[first + i / kPanelVecs]);
    }
    for (size_t at = 0; at < rows.depth; at += kPanel) {
      for (size_t r = 0; r < count; r += kTileRows) {
        add_tile<kTileRows>(rows.values + (first + r) * rows.depth + at, rows.depth, count - r,
                            panel + at * kPanel, totals + r * kPanelVecs);
      }
    }
    for (size_t r = 0; r < count; ++r) {
      avx2::store_scaled(totals + r * kPanelVecs, rows.scales[first + r], scales,
                         out + (first + r) * stride);
    }
  }
}

}  // namespace ec::avx_vnni
