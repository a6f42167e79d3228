// The kernels, written once over the primitives of an instruction set. `Set` must have internal
// linkage, which these templates then share. It provides:
//
//   Vec, kLanes        a vector of floats, with + - * /
//   splat, load, store, load_half, store_half, store_bytes
//   fma, max, min, round, power_of_two, sum, largest
//   kTileRows, multiply_tile<Rows>, dot_row, dot_nibble_row, prefetch
#pragma once

#include <cstring>

#include "kernels/kernels.h"

namespace ec {

template <class Set>
struct Generic {
  using Vec = typename Set::Vec;
  static constexpr size_t kLanes = Set::kLanes;
  static constexpr float kLowest = -3e38F;

  static Vec load_part(const float* values, size_t size, float filler) {
    if (size >= kLanes) return Set::load(values);
    float lanes[kLanes];
    for (size_t i = 0; i < kLanes; ++i) lanes[i] = i < size ? values[i] : filler;
    return Set::load(lanes);
  }

  static void store_part(float* out, size_t size, Vec vec) {
    if (size >= kLanes) return Set::store(out, vec);
    float lanes[kLanes];
    Set::store(lanes, vec);
    std::memcpy(out, lanes, size * sizeof(float));
  }

  // 2^n times a Taylor series of the remainder; the relative error is under 3e-7. The lower clamp
  // keeps products of the result clear of slow subnormal numbers.
  static Vec exp(Vec x) {
    x = Set::min(Set::max(x, Set::splat(-60)), Set::splat(60));
    const Vec n = Set::round(x * Set::splat(1.44269504F));
    const Vec r =
        Set::fma(n, Set::splat(2.12194440e-4F), Set::fma(n, Set::splat(-0.693359375F), x));
    constexpr float kTerms[] = {1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2, 1, 1};
    Vec series = Set::splat(1.F / 720);
    for (const float term : kTerms) series = Set::fma(series, r, Set::splat(term));
    return series * Set::power_of_two(n);
  }

  template <size_t Rows>
  static void multiply_rest(const QuantisedRows& rows, size_t first, const int8_t* panel,
                            const float* scales, float* out, size_t stride) {
    for (; first + Rows <= rows.count; first += Rows) {
      Set::template multiply_tile<Rows>(rows, first, panel, scales, out + first * stride, stride);
    }
    if constexpr (Rows > 1) multiply_rest<Rows - 1>(rows, first, panel, scales, out, stride);
  }

  static void multiply_panel(const QuantisedRows& rows, const int8_t* panel, const float* scales,
                             float* out, size_t stride) {
    multiply_rest<Set::kTileRows>(rows, 0, panel, scales, out, stride);
  }

  static void dot_rows(const int8_t* table, size_t width, const uint32_t* rows, size_t count,
                       const int16_t* query, int32_t* out) {
    constexpr size_t kRowsAhead = 8;
    for (size_t i = 0; i < count; ++i) {
      if (i + kRowsAhead < count) {
        const int8_t* ahead = table + rows[i + kRowsAhead] * width;
        for (size_t at = 0; at < width; at += 64) Set::prefetch(ahead + at);
      }
      // Scattered rows miss the TLB too, and that takes longer.
      if (i + 3 * kRowsAhead < count) Set::prefetch(table + rows[i + 3 * kRowsAhead] * width);
      const int8_t* row = table + rows[i] * width;
      const size_t whole = width / 32 * 32;
      int32_t total = Set::dot_row(row, query, whole);
      for (size_t at = whole; at < width; ++at) total += row[at] * query[at];
      out[i] = total;
    }
  }

  static void dot_nibbles(const uint8_t* rows, size_t depth, size_t count, const int8_t* query,
                          int32_t* out) {
    constexpr size_t kBytesAhead = 2048;
    const size_t half = depth / 2;
    for (size_t i = 0; i < count; ++i, rows += half) {
      for (size_t at = 0; at < half; at += 64) Set::prefetch(rows + at + kBytesAhead);
      out[i] = Set::dot_nibble_row(rows, query, half);
    }
  }

  static float quantise(const float* values, size_t size, int8_t* out, int32_t* sum) {
    Vec peaks = Set::splat(1e-20F);
    for (size_t at = 0; at < size; at += kLanes) {
      const Vec vec = load_part(values + at, size - at, 0);
      peaks = Set::max(Set::max(vec, Set::splat(0) - vec), peaks);
    }
    const float peak = Set::largest(peaks);
    const Vec factor = Set::splat(127 / peak);
    for (size_t at = 0; at < size; at += kLanes) {
      const Vec rounded = Set::round(load_part(values + at, size - at, 0) * factor);
      int8_t bytes[kLanes];
      Set::store_bytes(bytes, Set::min(Set::max(rounded, Set::splat(-127)), Set::splat(127)));
      if (size - at >= kLanes) {
        std::memcpy(out + at, bytes, kLanes);
      } else {
        std::memcpy(out + at, bytes, size - at);
      }
    }
    int32_t total = 0;
    for (size_t at = 0; at < size; ++at) total += out[at];
    *sum = total;
    return peak / 127;
  }

  static float dot(const float* a, const float* b, size_t size) {
    constexpr size_t kChains = 4;
    Vec totals[kChains] = {Set::splat(0), Set::splat(0), Set::splat(0), Set::splat(0)};
    size_t at = 0;
    while (at + kChains * kLanes <= size) {
      for (Vec& total : totals) {
        total = Set::fma(Set::load(a + at), Set::load(b + at), total);
        at += kLanes;
      }
    }
    Vec total = (totals[0] + totals[1]) + (totals[2] + totals[3]);
    for (; at < size; at += kLanes) {
      total = Set::fma(load_part(a + at, size - at, 0), load_part(b + at, size - at, 0), total);
    }
    return Set::sum(total);
  }

  static void gate(const float* gates, const float* ups, size_t size, float* out) {
    for (size_t at = 0; at < size; at += kLanes) {
      const Vec x = load_part(gates + at, size - at, 0);
      const Vec up = load_part(ups + at, size - at, 0);
      store_part(out + at, size - at, x * up / (Set::splat(1) + exp(Set::splat(0) - x)));
    }
  }

  static float largest(const float* values, size_t size) {
    Vec peaks = Set::splat(kLowest), others = peaks;
    size_t at = 0;
    for (; at + 2 * kLanes <= size; at += 2 * kLanes) {
      peaks = Set::max(Set::load(values + at), peaks);
      others = Set::max(Set::load(values + at + kLanes), others);
    }
    for (; at < size; at += kLanes)
      peaks = Set::max(load_part(values + at, size - at, kLowest), peaks);
    return Set::largest(Set::max(peaks, others));
  }

  static float exponentiate(const float* values, size_t size, float shift, float* out) {
    Vec total = Set::splat(0);
    for (size_t at = 0; at < size; at += kLanes) {
      const Vec vec = exp(load_part(values + at, size - at, kLowest) - Set::splat(shift));
      store_part(out + at, size - at, vec);
      total = total + vec;
    }
    return Set::sum(total);
  }

  static void to_half(const float* values, size_t size, uint16_t* out) {
    const Vec low = Set::splat(-65504), high = Set::splat(65504);
    for (size_t at = 0; at < size; at += kLanes) {
      Set::store_half(out + at, Set::min(Set::max(Set::load(values + at), low), high));
    }
  }

  // Several heads at once, so that each key and value is widened once.
  template <size_t Heads>
  static void attend_heads(const Attention& a, size_t first) {
    const float* queries = a.queries + first * a.head_size;
    for (size_t i = 0; i < a.count; ++i) {
      const uint16_t* key = a.keys + a.slots[i] * a.stride;
      Vec totals[Heads];
      for (Vec& total : totals) total = Set::splat(0);
      for (size_t at = 0; at < a.head_size; at += kLanes) {
        if (at % 32 == 0) Set::prefetch(a.values + a.slots[i] * a.stride + at);
        const Vec part = Set::load_half(key + at);
        for (size_t h = 0; h < Heads; ++h) {
          totals[h] = Set::fma(part, Set::load(queries + h * a.head_size + at), totals[h]);
        }
      }
      for (size_t h = 0; h < Heads; ++h) a.scores[h * a.count + i] = Set::sum(totals[h]);
    }
    Vec normalisers[Heads];
    for (size_t h = 0; h < Heads; ++h) {
      float* scores = a.scores + h * a.count;
      const float total = exponentiate(scores, a.count, largest(scores, a.count), scores);
      normalisers[h] = Set::splat(1 / total);
    }
    for (size_t at = 0; at < a.head_size; at += kLanes) {
      Vec totals[Heads];
      for (Vec& total : totals) total = Set::splat(0);
      for (size_t i = 0; i < a.count; ++i) {
        const Vec part = Set::load_half(a.values + a.slots[i] * a.stride + at);
        for (size_t h = 0; h < Heads; ++h) {
          totals[h] = Set::fma(part, Set::splat(a.scores[h * a.count + i]), totals[h]);
        }
      }
      for (size_t h = 0; h < Heads; ++h) {
        Set::store(a.out + (first + h) * a.head_size + at, totals[h] * normalisers[h]);
      }
    }
  }

  static void attend(const Attention& attention) {
    size_t head = 0;
    for (; head + 3 <= attention.heads; head += 3) attend_heads<3>(attention, head);
    for (; head < attention.heads; ++head) attend_heads<1>(attention, head);
  }

  static void distances(const uint64_t* keys, size_t words, size_t count, const uint64_t* query,
                        uint32_t* out) {
    for (size_t i = 0; i < count; ++i, keys += words) {
      int bits = 0;
      for (size_t at = 0; at < words; ++at) bits += __builtin_popcountll(keys[at] ^ query[at]);
      out[i] = static_cast<uint32_t>(bits);
    }
  }

  static constexpr Kernels table(const char* name, size_t free_rows,
                                 decltype(Kernels::multiply_panel) multiply = multiply_panel) {
    return {name, free_rows, multiply,     dot_rows, dot_nibbles, quantise, dot,
            gate, largest,   exponentiate, to_half,  attend,      distances};
  }
};

}  // namespace ec
