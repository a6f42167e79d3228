// What the AVX2 and AVX-512 sets share. It is static, since each compiles it with its own flags.
#pragma once

#include <immintrin.h>

#include <cstddef>
#include <cstdint>

#include "engine/kernels/compilers.h"

#ifdef EC_MSVC
static inline __m256 operator+(__m256 a, __m256 b) { return _mm256_add_ps(a, b); }
static inline __m256 operator-(__m256 a, __m256 b) { return _mm256_sub_ps(a, b); }
static inline __m256 operator*(__m256 a, __m256 b) { return _mm256_mul_ps(a, b); }
static inline __m256 operator/(__m256 a, __m256 b) { return _mm256_div_ps(a, b); }
static inline __m512 operator+(__m512 a, __m512 b) { return _mm512_add_ps(a, b); }
static inline __m512 operator-(__m512 a, __m512 b) { return _mm512_sub_ps(a, b); }
static inline __m512 operator*(__m512 a, __m512 b) { return _mm512_mul_ps(a, b); }
static inline __m512 operator/(__m512 a, __m512 b) { return _mm512_div_ps(a, b); }
#endif

namespace ec {

template <auto Hint = _MM_HINT_T0>
EC_ALWAYS_INLINE static inline void prefetch_line(const void* at) {
  EC_KEEP_EFFECT();
  _mm_prefetch(static_cast<const char*>(at), Hint);
}

static inline __m128i load_128(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

static inline __m256i load_256(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

static inline int32_t sum_integers(__m256i all) {
  __m128i half = _mm_add_epi32(_mm256_castsi256_si128(all), _mm256_extracti128_si256(all, 1));
  half = _mm_add_epi32(half, _mm_unpackhi_epi64(half, half));
  return _mm_cvtsi128_si32(half) + _mm_extract_epi32(half, 1);
}

static inline int32_t dot_nibbles_256(const uint8_t* row, const int8_t* query, size_t size) {
  const __m256i mask = _mm256_set1_epi8(15), ones = _mm256_set1_epi16(1);
  __m256i total = _mm256_setzero_si256();
  for (size_t at = 0; at < size; at += 32) {
    const __m256i bytes = load_256(row + at);
    const __m256i low = _mm256_and_si256(bytes, mask);
    const __m256i high = _mm256_and_si256(_mm256_srli_epi16(bytes, 4), mask);
    const __m256i pairs = _mm256_add_epi16(_mm256_maddubs_epi16(low, load_256(query + at)),
                                           _mm256_maddubs_epi16(high, load_256(query + size + at)));
    total = _mm256_add_epi32(total, _mm256_madd_epi16(pairs, ones));
  }
  return sum_integers(total);
}

}  // namespace ec
