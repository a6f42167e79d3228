#include <immintrin.h>

#include "kernels/generic.h"
#include "kernels/x86.h"

namespace ec {
namespace {

struct Avx2 {
  using Vec = __m256;
  static constexpr size_t kLanes = 8;
  static constexpr size_t kTileRows = 2;

  static Vec splat(float value) { return _mm256_set1_ps(value); }
  static Vec load(const float* from) { return _mm256_loadu_ps(from); }
  static void store(float* to, Vec vec) { _mm256_storeu_ps(to, vec); }
  static Vec load_half(const uint16_t* from) { return _mm256_cvtph_ps(load_128(from)); }
  static void store_half(uint16_t* to, Vec vec) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to),
                     _mm256_cvtps_ph(vec, _MM_FROUND_TO_NEAREST_INT));
  }
  static void store_bytes(int8_t* to, Vec vec) {
    const __m256i whole = _mm256_cvtps_epi32(vec);
    const __m128i words =
        _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1));
    _mm_storeu_si64(to, _mm_packs_epi16(words, words));
  }
  static Vec fma(Vec a, Vec b, Vec c) { return _mm256_fmadd_ps(a, b, c); }
  static Vec max(Vec a, Vec b) { return _mm256_max_ps(a, b); }
  static Vec min(Vec a, Vec b) { return _mm256_min_ps(a, b); }
  static Vec round(Vec vec) { return _mm256_round_ps(vec, _MM_FROUND_TO_NEAREST_INT); }
  static Vec power_of_two(Vec n) {
    return _mm256_castsi256_ps(_mm256_slli_epi32(_mm256_cvtps_epi32(n + splat(127)), 23));
  }
  static float sum(Vec vec) {
    __m128 half = _mm_add_ps(_mm256_castps256_ps128(vec), _mm256_extractf128_ps(vec, 1));
    half = _mm_add_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_add_ss(half, _mm_movehdup_ps(half)));
  }
  static void store_sums(float* to, Vec a, Vec b, Vec c, Vec d) {
    const Vec ac = _mm256_permute2f128_ps(a, c, 0x20) + _mm256_permute2f128_ps(a, c, 0x31);
    const Vec bd = _mm256_permute2f128_ps(b, d, 0x20) + _mm256_permute2f128_ps(b, d, 0x31);
    const Vec pairs = _mm256_shuffle_ps(ac, bd, 0x44) + _mm256_shuffle_ps(ac, bd, 0xEE);
    _mm_storeu_ps(to, _mm_hadd_ps(_mm256_castps256_ps128(pairs), _mm256_extractf128_ps(pairs, 1)));
  }
  static float largest(Vec vec) {
    __m128 half = _mm_max_ps(_mm256_castps256_ps128(vec), _mm256_extractf128_ps(vec, 1));
    half = _mm_max_ps(half, _mm_movehl_ps(half, half));
    return _mm_cvtss_f32(_mm_max_ss(half, _mm_movehdup_ps(half)));
  }
  static void prefetch(const void* at) { __builtin_prefetch(at); }

  static __m128i load_128(const void* from) {
    return _mm_loadu_si128(static_cast<const __m128i*>(from));
  }

  // The empty statement keeps GCC from regrouping the sums, which spills them to the stack.
  static void add_pairs(__m256i& total, __m256i pairs) {
    total = _mm256_add_epi32(total, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    __asm__ volatile("" : "+x"(total));
  }

  static __m256i broadcast(const int8_t* group) {
    return _mm256_broadcastd_epi32(_mm_loadu_si32(group));
  }

  static void store_scaled(float* out, __m256i total, float row_scale, const float* scales) {
    store(out, _mm256_cvtepi32_ps(total) * splat(row_scale) * load(scales));
  }

  // The instruction multiplies unsigned by signed bytes and saturates at 16 bits. Moving each
  // weight's sign to the other factor keeps a pair's sum under 2 * 127 * 127, so it is exact.
  template <size_t Rows>
  static void multiply_tile(const QuantisedRows& rows, size_t first, const int8_t* panel,
                            const float* scales, float* out, size_t stride) {
    constexpr size_t kVecs = 8 / Rows;
    const size_t depth = rows.depth;
    const int8_t* values = rows.values + first * depth;
    for (size_t column = 0; column < kPanel; column += kVecs * kLanes) {
      __m256i totals[Rows][kVecs] = {};
      for (size_t at = 0; at < depth; at += kGroup) {
        const int8_t* weights = panel + at * kPanel + column * kGroup;
#pragma GCC unroll 8
        for (size_t v = 0; v < kVecs; ++v) {
          if (v % 2 == 0) prefetch_next_panel(weights + v * 32, depth);
          const __m256i weight = load_256(weights + v * 32);
          const __m256i magnitude = _mm256_abs_epi8(weight);
#pragma GCC unroll 2
          for (size_t r = 0; r < Rows; ++r) {
            const __m256i group = _mm256_sign_epi8(broadcast(values + r * depth + at), weight);
            add_pairs(totals[r][v], _mm256_maddubs_epi16(magnitude, group));
          }
        }
      }
#pragma GCC unroll 2
      for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 8
        for (size_t v = 0; v < kVecs; ++v) {
          const size_t at = column + v * kLanes;
          store_scaled(out + r * stride + at, totals[r][v], rows.scales[first + r], scales + at);
        }
      }
    }
  }

  static constexpr size_t kPanelVecs = kPanel / kLanes;

  // Quicker by a quarter: 128 is added to each value instead, and the bound on a pair of weights
  // keeps that exact. `surplus` is what it adds to each column.
  template <size_t Rows>
  static void multiply_raised(const QuantisedRows& rows, size_t first, const int8_t* panel,
                              const __m256i* surplus, const float* scales, float* out,
                              size_t stride) {
    constexpr size_t kVecs = 4;
    const size_t depth = rows.depth;
    const int8_t* values = rows.values + first * depth;
    for (size_t half = 0; half < kPanelVecs; half += kVecs) {
      __m256i totals[Rows][kVecs] = {};
      const int8_t* weights = panel + half * 32;
      for (size_t at = 0; at < depth; at += kGroup, weights += kPanel * kGroup) {
        if (first == 0) {
          prefetch_next_panel(weights, depth);
          prefetch_next_panel(weights + 64, depth);
        }
#pragma GCC unroll 3
        for (size_t r = 0; r < Rows; ++r) {
          const __m256i group =
              _mm256_xor_si256(broadcast(values + r * depth + at), _mm256_set1_epi8(-128));
          __asm__ volatile(""
                           : "+r"(weights));  // no registers are left to hold weights between rows
#pragma GCC unroll 4
          for (size_t v = 0; v < kVecs; ++v) {
            add_pairs(totals[r][v], _mm256_maddubs_epi16(group, load_256(weights + v * 32)));
          }
        }
      }
#pragma GCC unroll 3
      for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
        for (size_t v = 0; v < kVecs; ++v) {
          const size_t at = (half + v) * kLanes;
          store_scaled(out + (first + r) * stride + at,
                       _mm256_sub_epi32(totals[r][v], surplus[half + v]), rows.scales[first + r],
                       scales + at);
        }
      }
    }
  }

  static void multiply_panel(const QuantisedRows& rows, const int8_t* panel, const float* scales,
                             float* out, size_t stride) {
    // The surplus costs as much as a row.
    if (rows.count < 4) return Generic<Avx2>::multiply_panel(rows, panel, scales, out, stride);
    __m256i surplus[kPanelVecs] = {};
    for (const int8_t* weights = panel; weights < panel + rows.depth * kPanel;
         weights += kPanel * kGroup) {
#pragma GCC unroll 8
      for (size_t v = 0; v < kPanelVecs; ++v) {
        add_pairs(surplus[v],
                  _mm256_maddubs_epi16(_mm256_set1_epi8(-128), load_256(weights + v * 32)));
      }
    }
    size_t first = 0;
    for (; first + 3 <= rows.count; first += 3)
      multiply_raised<3>(rows, first, panel, surplus, scales, out, stride);
    if (rows.count - first == 2)
      multiply_raised<2>(rows, first, panel, surplus, scales, out, stride);
    if (rows.count - first == 1)
      multiply_raised<1>(rows, first, panel, surplus, scales, out, stride);
  }

  static void prefetch_next_panel(const int8_t* weights, size_t depth) {
    __builtin_prefetch(weights + depth * kPanel, 0, 2);
  }

  static int32_t dot_row(const int8_t* row, const int16_t* query, size_t size) {
    __m256i total = _mm256_setzero_si256();
    for (size_t at = 0; at < size; at += 16) {
      const __m256i weights = _mm256_cvtepi8_epi16(load_128(row + at));
      total = _mm256_add_epi32(total, _mm256_madd_epi16(weights, load_256(query + at)));
    }
    return sum_integers(total);
  }

  static int32_t dot_nibble_row(const uint8_t* row, const int8_t* query, size_t size) {
    return dot_nibbles_256(row, query, size);
  }
};

}  // namespace

const Kernels kAvx2Kernels = Generic<Avx2>::table("avx2", 2, Avx2::multiply_panel);

}  // namespace ec
