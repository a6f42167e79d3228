// The kernels, written once over the primitives of an instruction set. `Set` must have internal
// linkage, which these templates then share. It provides:
//
//   Vec, kLanes        a vector of floats, with + - * /
//   splat, load, store, load_half, store_half, store_bytes
//   max, min, round, power_of_two, largest
//   fma                only for exact products, so it may be fused or not
//   store_sums         of each vector: its upper half added to its lower, until one lane is left
//   dot_row, dot_nibble_row, prefetch
//   kTileRows, multiply_tile<Rows>, unless it gives `table` a whole product of its own
//   kNibbleRows, multiply_nibble_tile<Rows>
//   load_first, store_first, if it can mask a vector's last lanes
#pragma once

#include <cstring>
#include <type_traits>

#include "engine/kernels/compilers.h"
#include "engine/kernels/kernels.h"

namespace ec {

template <class Set>
struct Generic {
  using Vec = typename Set::Vec;
  static constexpr size_t kLanes = Set::kLanes;
  static constexpr size_t kMostLanes = 16;
  static constexpr float kLowest = -3e38F;

  static Vec load_part(const float* values, size_t size, float filler) {
    if (size >= kLanes) return Set::load(values);
    if constexpr (requires { Set::load_first(values, size, filler); }) {
      return Set::load_first(values, size, filler);
    } else {
      float lanes[kLanes];
      for (size_t i = 0; i < kLanes; ++i) lanes[i] = i < size ? values[i] : filler;
      return Set::load(lanes);
    }
  }

  static void store_part(float* out, size_t size, Vec vec) {
    if (size >= kLanes) return Set::store(out, vec);
    if constexpr (requires { Set::store_first(out, size, vec); }) {
      Set::store_first(out, size, vec);
    } else {
      float lanes[kLanes];
      Set::store(lanes, vec);
      std::memcpy(out, lanes, size * sizeof(float));
    }
  }

  // Calls `step` with each vector's place and size. Inlined, the whole ones need no check of it.
  template <class Step>
  EC_ALWAYS_INLINE static void for_each_vector(size_t size, const Step& step) {
    size_t at = 0;
    for (; at + kLanes <= size; at += kLanes) step(at, std::integral_constant<size_t, kLanes>());
    if (at < size) step(at, size - at);
  }

  static float sum(Vec vec) {
    float sums[4];
    Set::store_sums(sums, vec, vec, vec, vec);
    return sums[0];
  }

  // Adds in one order for any size of vector: every 32nd number, and then those sums by halves.
  // `term` is called as `for_each_vector` calls its step, and gives zeros past the end.
  template <class Term>
  EC_ALWAYS_INLINE static float sum_in_order(size_t size, const Term& term) {
    constexpr size_t kStrands = 32, kVecs = kStrands / kLanes;
    Vec totals[kVecs];
    for (Vec& total : totals) total = Set::splat(0);
    size_t at = 0;
    while (at + kStrands <= size) {
#pragma GCC unroll 8
      for (size_t v = 0; v < kVecs; ++v, at += kLanes) {
        totals[v] = totals[v] + term(at, std::integral_constant<size_t, kLanes>());
      }
    }
#pragma GCC unroll 8
    for (size_t v = 0; v < kVecs; ++v, at += kLanes) {
      if (at < size) totals[v] = totals[v] + term(at, size - at);
    }
#pragma GCC unroll 3
    for (size_t half = kVecs / 2; half > 0; half /= 2) {
#pragma GCC unroll 4
      for (size_t v = 0; v < half; ++v) totals[v] = totals[v] + totals[v + half];
    }
    return sum(totals[0]);
  }

  // Rounds to 13 significant bits. A float16 has 11, so their product is exact in a float.
  static void shorten(float* values, size_t size) {
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec whole = load_part(values + at, lanes, 0), spread = whole * Set::splat(0x1p11F + 1);
      store_part(values + at, lanes, spread - (spread - whole));
    });
  }

  // 2^n times a Taylor series of the remainder; the relative error is under 3e-7. The lower clamp
  // keeps products of the result clear of slow subnormal numbers.
  static Vec exp(Vec x) {
    x = Set::min(Set::max(x, Set::splat(-60)), Set::splat(60));
    const Vec n = Set::round(x * Set::splat(1.44269504F));
    const Vec r = n * Set::splat(2.12194440e-4F) + Set::fma(n, Set::splat(-0.693359375F), x);
    constexpr float kTerms[] = {1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2, 1, 1};
    Vec series = Set::splat(1.F / 720);
    for (const float term : kTerms) series = series * r + Set::splat(term);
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

  static void split_blocks(const int8_t* values, size_t count, RowBlock* out) {
    for (size_t block = 0; block < count; ++block, values += kNibbleBlock) {
      // Copies cannot overlap, which lets the compiler vectorise the loop.
      int8_t own[kNibbleBlock];
      std::memcpy(own, values, sizeof own);
      RowBlock split;
      int16_t sum = 0;
#pragma GCC unroll 1
      for (size_t i = 0; i < kNibbleBlock / 2; ++i) {
        split.even[i] = own[2 * i];
        split.odd[i] = own[2 * i + 1];
        sum = static_cast<int16_t>(sum + own[2 * i] + own[2 * i + 1]);
      }
      split.offset = -kNibbleZero * sum;
      out[block] = split;
    }
  }

  template <size_t Rows>
  static void multiply_nibble_rest(const BlockedRows& rows, size_t first, const int8_t* panel,
                                   const float* scales, float* out, size_t stride) {
    for (; first + Rows <= rows.count; first += Rows) {
      Set::template multiply_nibble_tile<Rows>(rows, first, panel, scales, out + first * stride,
                                               stride);
    }
    if constexpr (Rows > 1) multiply_nibble_rest<Rows - 1>(rows, first, panel, scales, out, stride);
  }

  static void multiply_nibble_panel(const BlockedRows& rows, const int8_t* panel,
                                    const float* scales, float* out, size_t stride) {
    multiply_nibble_rest<Set::kNibbleRows>(rows, 0, panel, scales, out, stride);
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

  static float quantise(const float* values, size_t size, int8_t* out, int32_t* sum_out) {
    Vec highest = Set::splat(1e-20F), lowest = Set::splat(0);
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec vec = load_part(values + at, lanes, 0);
      highest = Set::max(vec, highest);
      lowest = Set::min(vec, lowest);
    });
    const float peak = Set::largest(Set::max(Set::splat(0) - lowest, highest));
    const Vec factor = Set::splat(127 / peak);
    // Whole numbers add up exactly in a float, up to 2^24.
    Vec total = Set::splat(0);
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec rounded = Set::round(load_part(values + at, lanes, 0) * factor);
      const Vec clamped = Set::min(Set::max(rounded, Set::splat(-127)), Set::splat(127));
      total = total + clamped;
      int8_t bytes[kLanes];
      Set::store_bytes(bytes, clamped);
      std::memcpy(out + at, bytes, lanes);
    });
    *sum_out = static_cast<int32_t>(sum(total));
    return peak / 127;
  }

  static float dot(const float* a, const float* b, size_t size) {
    return sum_in_order(size, [&](size_t at, auto lanes) {
      return load_part(a + at, lanes, 0) * load_part(b + at, lanes, 0);
    });
  }

  static void add(const float* values, size_t size, float* totals) {
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec total = load_part(totals + at, lanes, 0) + load_part(values + at, lanes, 0);
      store_part(totals + at, lanes, total);
    });
  }

  static void rotate(const float* head, size_t half, float scale, const float* cosines,
                     const float* sines, float* out) {
    for_each_vector(half, [&](size_t at, auto lanes) {
      const Vec low = load_part(head + at, lanes, 0) * Set::splat(scale);
      const Vec high = load_part(head + half + at, lanes, 0) * Set::splat(scale);
      const Vec cos = load_part(cosines + at, lanes, 0), sin = load_part(sines + at, lanes, 0);
      store_part(out + at, lanes, low * cos - high * sin);
      store_part(out + half + at, lanes, high * cos + low * sin);
    });
  }

  static void gate(const float* gates, const float* ups, size_t size, float* out) {
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec x = load_part(gates + at, lanes, 0), up = load_part(ups + at, lanes, 0);
      store_part(out + at, lanes, x * up / (Set::splat(1) + exp(Set::splat(0) - x)));
    });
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
    return sum_in_order(size, [&](size_t at, auto lanes) {
      const Vec vec = exp(load_part(values + at, lanes, kLowest) - Set::splat(shift));
      store_part(out + at, lanes, vec);
      return lanes >= kLanes ? vec : load_part(out + at, lanes, 0);
    });
  }

  static void to_half(const float* values, size_t size, uint16_t* out) {
    const Vec low = Set::splat(-65504), high = Set::splat(65504);
    for (size_t at = 0; at < size; at += kLanes) {
      Set::store_half(out + at, Set::min(Set::max(Set::load(values + at), low), high));
    }
  }

  // The weights of a pass push all K/V out of the processor's caches.
  static constexpr size_t kSlotsAhead = 8;
  static void prefetch_slot(const Attention& a, size_t index) {
    if (index >= a.count) return;
    for (size_t at = 0; at < a.head_size; at += 32) {
      Set::prefetch(a.keys + a.slots[index] * a.stride + at);
      Set::prefetch(a.values + a.slots[index] * a.stride + at);
    }
  }

  // Sums over the vectors that start at `first` and lie `Stride` apart. The order is that of the
  // widest set, so a narrower one takes several sweeps.
  template <size_t Stride, size_t Heads, size_t Keys>
  EC_ALWAYS_INLINE static void sum_scores(const uint16_t* const (&keys)[Keys], const float* queries,
                                          size_t size, size_t first, Vec (&totals)[Heads][Keys]) {
    if constexpr (Stride < kMostLanes) {
      Vec others[Heads][Keys];
      sum_scores<2 * Stride>(keys, queries, size, first + Stride, others);
      sum_scores<2 * Stride>(keys, queries, size, first, totals);
#pragma GCC unroll 12
      for (size_t i = 0; i < Heads * Keys; ++i) {
        totals[i / Keys][i % Keys] = totals[i / Keys][i % Keys] + others[i / Keys][i % Keys];
      }
    } else {
#pragma GCC unroll 12
      for (size_t i = 0; i < Heads * Keys; ++i) totals[i / Keys][i % Keys] = Set::splat(0);
      for (size_t at = first; at < size; at += Stride) {
#pragma GCC unroll 4
        for (size_t k = 0; k < Keys; ++k) {
          const Vec part = Set::load_half(keys[k] + at);
#pragma GCC unroll 3
          for (size_t h = 0; h < Heads; ++h) {
            totals[h][k] = Set::fma(part, Set::load(queries + h * size + at), totals[h][k]);
          }
        }
      }
    }
  }

  // Several heads at once, so that each key and value is widened once. Several keys at once, so
  // that their sums share the shuffling.
  template <size_t Heads, size_t Keys>
  static void score_keys(const Attention& a, const float* queries, size_t first) {
    const uint16_t* keys[Keys];
#pragma GCC unroll 4
    for (size_t k = 0; k < Keys; ++k) {
      keys[k] = a.keys + a.slots[first + k] * a.stride;
      prefetch_slot(a, first + k + kSlotsAhead);
    }
    Vec totals[Heads][Keys];
    sum_scores<kLanes>(keys, queries, a.head_size, 0, totals);
#pragma GCC unroll 3
    for (size_t h = 0; h < Heads; ++h) {
      float* scores = a.scores + h * a.count + first;
      if constexpr (Keys == 4) {
        Set::store_sums(scores, totals[h][0], totals[h][1], totals[h][2], totals[h][3]);
      } else {
        *scores = sum(totals[h][0]);
      }
    }
  }

  // Several vectors at once, since each sum must wait for its own last step.
  template <size_t Heads, size_t Vecs>
  static void mix_values(const Attention& a, size_t at, const float* normalisers, float* out) {
    Vec totals[Heads][Vecs];
#pragma GCC unroll 12
    for (size_t i = 0; i < Heads * Vecs; ++i) totals[i / Vecs][i % Vecs] = Set::splat(0);
    for (size_t i = 0; i < a.count; ++i) {
      const uint16_t* value = a.values + a.slots[i] * a.stride + at;
#pragma GCC unroll 4
      for (size_t v = 0; v < Vecs; ++v) {
        const Vec part = Set::load_half(value + v * kLanes);
#pragma GCC unroll 3
        for (size_t h = 0; h < Heads; ++h) {
          totals[h][v] = Set::fma(part, Set::splat(a.scores[h * a.count + i]), totals[h][v]);
        }
      }
    }
#pragma GCC unroll 12
    for (size_t i = 0; i < Heads * Vecs; ++i) {
      const size_t h = i / Vecs, v = i % Vecs;
      Set::store(out + h * a.head_size + at + v * kLanes,
                 totals[h][v] * Set::splat(normalisers[h]));
    }
  }

  template <size_t Heads>
  static void attend_heads(const Attention& a, size_t first) {
    float* queries = a.queries + first * a.head_size;
    shorten(queries, Heads * a.head_size);
    size_t key = 0;
    for (; key + 4 <= a.count; key += 4) score_keys<Heads, 4>(a, queries, key);
    for (; key < a.count; ++key) score_keys<Heads, 1>(a, queries, key);
    float normalisers[Heads];
    for (size_t h = 0; h < Heads; ++h) {
      float* scores = a.scores + h * a.count;
      normalisers[h] = 1 / exponentiate(scores, a.count, largest(scores, a.count), scores);
    }
    shorten(a.scores, Heads * a.count);
    float* out = a.out + first * a.head_size;
    size_t at = 0;
    for (; at + 4 * kLanes <= a.head_size; at += 4 * kLanes) {
      mix_values<Heads, 4>(a, at, normalisers, out);
    }
    for (; at < a.head_size; at += kLanes) mix_values<Heads, 1>(a, at, normalisers, out);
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
      for (size_t at = 0; at < words; ++at) bits += count_bits(keys[at] ^ query[at]);
      out[i] = static_cast<uint32_t>(bits);
    }
  }

  static constexpr Kernels table(const char* name, size_t free_rows,
                                 decltype(Kernels::multiply_panel) multiply = multiply_panel,
                                 decltype(Kernels::arrange) arrange = nullptr) {
    return {name,     free_rows,   arrange,      multiply, split_blocks, multiply_nibble_panel,
            dot_rows, dot_nibbles, quantise,     dot,      add,          rotate,
            gate,     largest,     exponentiate, to_half,  attend,       distances};
  }
};

}  // namespace ec
