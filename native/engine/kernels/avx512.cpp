#ifdef EC_X86_KERNELS  // a universal build has another processor too
#if defined(__GNUC__) && !defined(__clang__)
// GCC 12 warns about the undefined vectors inside its own intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <immintrin.h>

#include "engine/kernels/fetcher.h"
#include "engine/kernels/generic.h"
#include "engine/kernels/x86.h"

namespace ec {
namespace {

struct Avx512 {
  using Vec = __m512;
  static constexpr size_t kLanes = 16;
  static constexpr size_t kTileRows = 6;
  static constexpr size_t kNibbleRows = 4;  // with more, no total would stay in a register
  static constexpr size_t kVecs = kPanel / kLanes;

  static Vec splat(float value) { return _mm512_set1_ps(value); }
  static Vec load(const float* from) { return _mm512_loadu_ps(from); }
  static void store(float* to, Vec vec) { _mm512_storeu_ps(to, vec); }
  static __mmask16 first_lanes(size_t count) { return static_cast<__mmask16>((1U << count) - 1); }
  static Vec load_first(const float* from, size_t count, float filler) {
    return _mm512_mask_loadu_ps(splat(filler), first_lanes(count), from);
  }
  static void store_first(float* to, size_t count, Vec vec) {
    _mm512_mask_storeu_ps(to, first_lanes(count), vec);
  }
  static Vec load_half(const uint16_t* from) { return _mm512_cvtph_ps(load_256(from)); }
  static void store_half(uint16_t* to, Vec vec) {
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                        _mm512_maskz_cvtps_ph(0xFFFF, vec, _MM_FROUND_TO_NEAREST_INT));
  }
  static void store_bytes(int8_t* to, Vec vec) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm512_cvtepi32_epi8(_mm512_cvtps_epi32(vec)));
  }
  static Vec fma(Vec a, Vec b, Vec c) { return _mm512_fmadd_ps(a, b, c); }
  static Vec max(Vec a, Vec b) { return _mm512_max_ps(a, b); }
  static Vec min(Vec a, Vec b) { return _mm512_min_ps(a, b); }
  static Vec round(Vec vec) { return _mm512_roundscale_ps(vec, _MM_FROUND_TO_NEAREST_INT); }
  static Vec power_of_two(Vec n) { return _mm512_scalef_ps(splat(1), n); }
  static constexpr bool kSumsByQuarters = true;
  static Vec sum_to_quarters(Vec a, Vec b, Vec c, Vec d) {
    const Vec ab = _mm512_shuffle_f32x4(a, b, 0x44) + _mm512_shuffle_f32x4(a, b, 0xEE);
    const Vec cd = _mm512_shuffle_f32x4(c, d, 0x44) + _mm512_shuffle_f32x4(c, d, 0xEE);
    return _mm512_shuffle_f32x4(ab, cd, 0x88) + _mm512_shuffle_f32x4(ab, cd, 0xDD);
  }
  static Vec sum_quarters(const Vec* four) {
    const Vec ab =
        _mm512_shuffle_ps(four[0], four[1], 0x44) + _mm512_shuffle_ps(four[0], four[1], 0xEE);
    const Vec cd =
        _mm512_shuffle_ps(four[2], four[3], 0x44) + _mm512_shuffle_ps(four[2], four[3], 0xEE);
    const __m512i order = _mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0);
    return _mm512_permutexvar_ps(order,
                                 _mm512_shuffle_ps(ab, cd, 0x88) + _mm512_shuffle_ps(ab, cd, 0xDD));
  }
  static void store_sums(float* to, Vec a, Vec b, Vec c, Vec d) {
    Vec quarters = sum_to_quarters(a, b, c, d);
    quarters = quarters + _mm512_permute_ps(quarters, 0x4E);
    quarters = quarters + _mm512_permute_ps(quarters, 0xB1);
    const __m512i firsts = _mm512_set4_epi32(12, 8, 4, 0);
    _mm_storeu_ps(to, _mm512_castps512_ps128(_mm512_permutexvar_ps(firsts, quarters)));
  }
  static float largest(Vec vec) { return _mm512_reduce_max_ps(vec); }
  static void prefetch(const void* at) { prefetch_line(at); }

  // GCC 12 copies every accumulator twice around the intrinsic for this instruction.
  static void add_dots(__m512i& totals, __m512i unsigned_bytes, __m512i signed_bytes) {
#ifdef _MSC_VER
    totals = _mm512_dpbusd_epi32(totals, unsigned_bytes, signed_bytes);
#else
    __asm__("vpdpbusd %2, %1, %0" : "+v"(totals) : "v"(unsigned_bytes), "v"(signed_bytes));
#endif
  }

  static void add_word_dots(__m512i& totals, __m512i words, __m512i others) {
#ifdef _MSC_VER
    totals = _mm512_dpwssd_epi32(totals, words, others);
#else
    __asm__("vpdpwssd %2, %1, %0" : "+v"(totals) : "v"(words), "v"(others));
#endif
  }

  template <size_t Rows>
  EC_ALWAYS_INLINE static void store_scaled(const __m512i (&totals)[Rows][kVecs],
                                            const float* row_scales, const float* scales,
                                            float* out, size_t stride) {
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v) {
        const Vec total = _mm512_cvtepi32_ps(totals[r][v]) * splat(row_scales[r]);
        store(out + r * stride + v * kLanes, total * load(scales + v * kLanes));
      }
    }
  }

  // The instruction multiplies unsigned by signed bytes, so 128 is added to each weight and
  // 128 times the row's sum is taken off again.
  template <size_t Rows>
  static void multiply_tile(const QuantisedRows& rows, size_t first, const int8_t* panel,
                            const float* scales, float* out, size_t stride) {
    const int8_t* values = rows.values + first * rows.depth;
    const __m512i sign_bits = _mm512_set1_epi8(-128);
    __m512i totals[Rows][kVecs];
#pragma GCC unroll 6
    for (size_t r = 0; r < Rows; ++r) {
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v)
        totals[r][v] = _mm512_set1_epi32(-128 * rows.sums[first + r]);
    }
    for (size_t v = 0; v < kVecs; ++v) prefetch(scales + v * kLanes);
    Fetcher<Avx512> fetcher(rows.ahead, rows.depth / kGroup, first, Rows, rows.count);
    for (size_t at = 0; at < rows.depth; at += kGroup) {
      fetcher.step();
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v) prefetch(panel + kNear + at * kPanel + v * kCacheLine);
      __m512i weights[kVecs];
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v) {
        weights[v] = _mm512_xor_si512(_mm512_loadu_si512(panel + at * kPanel + v * 64), sign_bits);
      }
#pragma GCC unroll 6
      for (size_t r = 0; r < Rows; ++r) {
        const __m512i group = _mm512_broadcastd_epi32(_mm_loadu_si32(values + r * rows.depth + at));
#pragma GCC unroll 4
        for (size_t v = 0; v < kVecs; ++v) add_dots(totals[r][v], weights[v], group);
      }
    }
    store_scaled(totals, rows.scales + first, scales, out, stride);
  }

  // With its offset, a block's sum is at most 32 * 8 * 127 in size and fits the lower half of its
  // lane. So the quick 16-bit instruction can apply the multiplier.
  template <size_t Rows>
  EC_ALWAYS_INLINE static void add_block(const RowBlock* row, size_t length, const int8_t* block,
                                         Fetcher<Avx512>& fetcher, __m512i (&totals)[Rows][kVecs]) {
    const __m512i mask = _mm512_set1_epi8(15);
    __m512i sums[Rows][kVecs];
#pragma GCC unroll 24
    for (size_t i = 0; i < Rows * kVecs; ++i) {
      sums[i / kVecs][i % kVecs] = _mm512_set1_epi32(row[i / kVecs * length].offset);
    }
#pragma GCC unroll 8
    for (size_t step = 0; step < 2 * kBlockGroups; ++step) {
      const size_t group = step / 2;
      const bool is_odd = step % 2 == 1;
      fetcher.step();
      prefetch(block + kNear + (2 * step + 1) * kCacheLine);
      prefetch(block + kNear + (2 * step + 2) * kCacheLine);
      __m512i nibbles[kVecs];
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v) {
        const __m512i bytes = _mm512_loadu_si512(block + kPanel + (group * kVecs + v) * 64);
        nibbles[v] = _mm512_and_si512(is_odd ? _mm512_srli_epi16(bytes, 4) : bytes, mask);
      }
#pragma GCC unroll 6
      for (size_t r = 0; r < Rows; ++r) {
        const int8_t* values =
            (is_odd ? row[r * length].odd : row[r * length].even) + group * kGroup;
        const __m512i four = _mm512_broadcastd_epi32(_mm_loadu_si32(values));
#pragma GCC unroll 4
        for (size_t v = 0; v < kVecs; ++v) add_dots(sums[r][v], nibbles[v], four);
      }
      EC_KEEP_IN_REGISTER("r", block);  // no registers are left to hold bytes between steps
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < kVecs; ++v) {
      const __m512i multipliers =
          _mm512_cvtepu16_epi32(_mm256_cvtepi8_epi16(load_128(block + v * kLanes)));
#pragma GCC unroll 6
      for (size_t r = 0; r < Rows; ++r) {
        add_word_dots(totals[r][v], sums[r][v], multipliers);
      }
    }
  }

  template <size_t Rows>
  static void multiply_nibble_tile(const BlockedRows& rows, size_t first, const int8_t* panel,
                                   const float* scales, float* out, size_t stride) {
    __m512i totals[Rows][kVecs] = {};
    for (size_t v = 0; v < kVecs; ++v) prefetch(scales + v * kLanes);
    Fetcher<Avx512> fetcher(rows.ahead, rows.length * 2 * kBlockGroups, first, Rows, rows.count);
    for (size_t block = 0; block < rows.length; ++block, panel += kBlockBytes) {
      prefetch(panel + kNear);
      add_block(rows.blocks + first * rows.length + block, rows.length, panel, fetcher, totals);
    }
    store_scaled(totals, rows.scales + first, scales, out, stride);
  }

  static int32_t dot_row(const int8_t* row, const int16_t* query, size_t size) {
    __m512i total = _mm512_setzero_si512();
    for (size_t at = 0; at < size; at += 32) {
      const __m512i weights = _mm512_cvtepi8_epi16(load_256(row + at));
      total = _mm512_add_epi32(total, _mm512_madd_epi16(weights, _mm512_loadu_si512(query + at)));
    }
    return _mm512_reduce_add_epi32(total);
  }

  static int32_t dot_nibble_row(const uint8_t* row, const int8_t* query, size_t size) {
    return dot_nibbles_256(row, query, size);
  }
};

}  // namespace

const Kernels kAvx512Kernels = Generic<Avx512>::table("avx512", 0.05F);

}  // namespace ec
#endif
