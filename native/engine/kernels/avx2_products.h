// Exact INT8 products with AVX2. Its instruction multiplies unsigned by signed bytes and adds them
// in pairs, saturating at 16 bits. Widening those sums costs as much as making them.
//
// Everything is static, since only avx2.cpp is compiled for the set.
#pragma once

#include <immintrin.h>

#include <cstring>

#include "engine/kernels/kernels.h"
#include "engine/kernels/x86.h"

namespace ec::avx2 {

constexpr size_t kColumnsInVec = 8;
constexpr size_t kVecBytes = kColumnsInVec * kGroup;
constexpr size_t kPanelVecs = kPanel / kColumnsInVec;

static inline __m256i widen(__m256i pairs) {
  return _mm256_madd_epi16(pairs, _mm256_set1_epi16(1));
}

// Keeps GCC from regrouping a chain of sums, which spills them to the stack.
static inline void pin(__m256i& total) { EC_KEEP_IN_REGISTER("x", total); }

static inline void store_scaled(const __m256i* totals, float row_scale, const float* scales,
                                float* out) {
#pragma GCC unroll 8
  for (size_t v = 0; v < kPanelVecs; ++v) {
    const __m256 total = _mm256_cvtepi32_ps(totals[v]) * _mm256_set1_ps(row_scale);
    _mm256_storeu_ps(out + v * kColumnsInVec, total * _mm256_loadu_ps(scales + v * kColumnsInVec));
  }
}

// Moving each weight's sign to the other factor keeps a pair's sum under 2 * 127 * 127.
static inline void multiply_row(const QuantisedRows& row, const int8_t* panel, const float* scales,
                                float* out) {
  __m256i totals[kPanelVecs] = {};
  for (size_t at = 0; at < row.depth; at += kGroup) {
    const __m256i group = _mm256_broadcastd_epi32(_mm_loadu_si32(row.values + at));
#pragma GCC unroll 8
    for (size_t v = 0; v < kPanelVecs; ++v, panel += kVecBytes) {
      if (v % 2 == 0) prefetch_line(panel + kNear);
      const __m256i weight = load_256(panel);
      const __m256i pairs =
          _mm256_maddubs_epi16(_mm256_abs_epi8(weight), _mm256_sign_epi8(group, weight));
      totals[v] = _mm256_add_epi32(totals[v], widen(pairs));
      pin(totals[v]);
    }
  }
  store_scaled(totals, *row.scales, scales, out);
}

// Several rows wait for arithmetic, so they widen only once for a run of three groups. The 16-bit
// sums may wrap on the way, and are exact if the final one fits. That nearly always holds. Where it
// may not, the row gets several runs, each with some of its groups zeroed.
//
// `arrange` writes, for each block of rows and each three groups, the number of runs and then the
// runs: three words of values with 128 added, and the place of the row's totals.
constexpr size_t kRunGroups = 3;
constexpr size_t kRunValues = kRunGroups * kGroup;
constexpr size_t kRunWords = kRunGroups + 1;
constexpr size_t kBlockRows = 72;  // their totals stay in the nearest cache

static inline size_t rows_in_block(const QuantisedRows& rows, size_t first) {
  return rows.count - first < kBlockRows ? rows.count - first : kBlockRows;
}

// The last run is moved back so that it ends with the row.
static inline size_t run_start(size_t at, size_t depth) {
  return at + kRunValues <= depth ? at : depth - kRunValues;
}

// By the bound on a pair of weights, its product with a pair of values is at most 128 times the
// span of those values and zero. A single group always fits.
static inline bool fits_one_run(__m128i values) {
  const __m128i even = _mm_srai_epi16(_mm_slli_epi16(values, 8), 8);
  const __m128i odd = _mm_srai_epi16(values, 8), zero = _mm_setzero_si128();
  __m128i spans = _mm_sub_epi16(_mm_max_epi16(_mm_max_epi16(even, odd), zero),
                                _mm_min_epi16(_mm_min_epi16(even, odd), zero));
  spans = _mm_add_epi16(spans, _mm_srli_si128(spans, 8));
  spans = _mm_add_epi16(spans, _mm_srli_si128(spans, 4));
  return (static_cast<uint32_t>(_mm_cvtsi128_si32(spans)) & 0xFF00FF00U) == 0;
}

// Returns the end of what it wrote.
static inline int32_t* write_runs(__m128i values, size_t row, int32_t* out) {
  const auto write = [&](__m128i groups) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out), _mm_xor_si128(groups, _mm_set1_epi8(-128)));
    out[kRunGroups] = static_cast<int32_t>(row * kPanelVecs);
    out += kRunWords;
  };
  if (!fits_one_run(values)) {
    const __m128i first_two = _mm_move_epi64(values);
    const __m128i first = _mm_cvtsi32_si128(_mm_cvtsi128_si32(values));
    if (fits_one_run(first_two)) {
      write(first_two);
    } else {
      write(first);
      write(_mm_xor_si128(first_two, first));
    }
    values = _mm_xor_si128(values, first_two);
  }
  write(values);
  return out;
}

static inline void arrange(const QuantisedRows& rows, int32_t* out) {
  for (size_t first = 0; first < rows.count; first += kBlockRows) {
    for (size_t at = 0; at < rows.depth; at += kRunValues) {
      const size_t start = run_start(at, rows.depth);
      const __m128i repeated = _mm_set1_epi32(static_cast<int32_t>((at - start) / kGroup));
      const __m128i is_repeated = _mm_cmpgt_epi32(repeated, _mm_setr_epi32(0, 1, 2, 3));
      int32_t* count = out++;
      for (size_t r = 0; r < rows_in_block(rows, first); ++r) {
        const int8_t* from = rows.values + (first + r) * rows.depth + start;
        const __m128i values =
            _mm_unpacklo_epi64(_mm_loadu_si64(from), _mm_loadu_si32(from + 2 * kGroup));
        out = write_runs(_mm_andnot_si128(is_repeated, values), r, out);
      }
      *count = static_cast<int32_t>(static_cast<size_t>(out - count) / kRunWords);
    }
  }
}

// Adds the products of three groups of weights with their runs. Returns the end of those runs.
static inline const int32_t* add_runs(const int32_t* run, const int8_t* weights, __m256i* totals) {
  const auto product = [&](__m256i values, size_t group, size_t v) {
    return _mm256_maddubs_epi16(values, load_256(weights + (group * kPanelVecs + v) * kVecBytes));
  };
  __m256i surplus[kPanelVecs] = {};  // what the added 128 gives
#pragma GCC unroll 8
  for (size_t v = 0; v < kPanelVecs; ++v) {
#pragma GCC unroll 3
    for (size_t g = 0; g < kRunGroups; ++g) {
      if (v % 2 == 0) prefetch_line(weights + kNear + (v / 2 * kRunGroups + g) * kCacheLine);
      surplus[v] = _mm256_add_epi16(surplus[v], product(_mm256_set1_epi8(-128), g, v));
    }
  }
  const size_t count = static_cast<size_t>(*run++);
  for (const int32_t* end = run + count * kRunWords; run < end; run += kRunWords) {
    const __m256i groups[] = {_mm256_set1_epi32(run[0]), _mm256_set1_epi32(run[1]),
                              _mm256_set1_epi32(run[2])};
    __m256i* row = totals + run[kRunGroups];
    EC_KEEP_IN_REGISTER("r", weights);  // no registers are left to hold weights between runs
#pragma GCC unroll 8
    for (size_t v = 0; v < kPanelVecs; ++v) {
      __m256i sums = _mm256_sub_epi16(product(groups[0], 0, v), surplus[v]);
      sums = _mm256_add_epi16(sums, product(groups[1], 1, v));
      sums = _mm256_add_epi16(sums, product(groups[2], 2, v));
      row[v] = _mm256_add_epi32(row[v], widen(sums));
    }
  }
  return run;
}

static inline void multiply_panel(const QuantisedRows& rows, const int8_t* panel,
                                  const float* scales, float* out, size_t stride) {
  if (rows.count == 1) return multiply_row(rows, panel, scales, out);
  const int32_t* runs = rows.arranged;
  for (size_t first = 0; first < rows.count; first += kBlockRows) {
    const size_t count = rows_in_block(rows, first);
    alignas(kCacheLine) __m256i totals[kBlockRows * kPanelVecs];
    std::memset(totals, 0, count * kPanelVecs * sizeof(__m256i));
    for (size_t at = 0; at < rows.depth; at += kRunValues) {
      runs = add_runs(runs, panel + run_start(at, rows.depth) * kPanel, totals);
    }
    for (size_t r = 0; r < count; ++r) {
      store_scaled(totals + r * kPanelVecs, rows.scales[first + r], scales,
                   out + (first + r) * stride);
    }
  }
}

}  // namespace ec::avx2
