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
//   kSumsByQuarters, sum_to_quarters, sum_quarters: store_sums in two steps, if it has 16 lanes
#pragma once

#include <cstring>
#include <type_traits>

#include "engine/kernels/compilers.h"
#include "engine/kernels/fetcher.h"
#include "engine/kernels/kernels.h"

namespace ec {

template <class Set>
struct Generic {
  using Vec = typename Set::Vec;
  static constexpr size_t kLanes = Set::kLanes;
  static constexpr size_t kMostLanes = 16;
  static constexpr float kLowest = -3e38F;

  static void fetch(Ahead ahead) {
    for (size_t at = 0; at < ahead.size; at += kCacheLine) {
      Set::prefetch(reinterpret_cast<const void*>(ahead.from + at));  // NOLINT(*-int-to-ptr)
    }
  }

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
  static Vec shorten(Vec whole) {
    const Vec spread = whole * Set::splat(0x1p11F + 1);
    return spread - (spread - whole);
  }

  // 2^n times a Taylor series of the remainder; the relative error is under 3e-7. The lower clamp
  // keeps products of the result clear of slow subnormal numbers. The vectors go in step, since
  // each waits long for its own last result.
  template <size_t Vecs>
  EC_ALWAYS_INLINE static void exp(Vec (&x)[Vecs]) {
    Vec n[Vecs], r[Vecs];
#pragma GCC unroll 4
    for (size_t v = 0; v < Vecs; ++v) {
      x[v] = Set::min(Set::max(x[v], Set::splat(-60)), Set::splat(60));
      n[v] = Set::round(x[v] * Set::splat(1.44269504F));
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < Vecs; ++v) {
      r[v] = n[v] * Set::splat(2.12194440e-4F) + Set::fma(n[v], Set::splat(-0.693359375F), x[v]);
      x[v] = Set::splat(1.F / 720);
    }
    constexpr float kTerms[] = {1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2, 1, 1};
#pragma GCC unroll 24
    for (size_t i = 0; i < 6 * Vecs; ++i) {
      x[i % Vecs] = x[i % Vecs] * r[i % Vecs] + Set::splat(kTerms[i / Vecs]);
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < Vecs; ++v) x[v] = x[v] * Set::power_of_two(n[v]);
  }

  // Hands `use` the exp of what `exponent` gives, for each vector as `for_each_vector` does.
  template <class Exponent, class Use>
  EC_ALWAYS_INLINE static void for_each_exp(size_t size, const Exponent& exponent, const Use& use) {
    constexpr size_t kVecs = 4;
    constexpr std::integral_constant<size_t, kLanes> kWhole;
    size_t at = 0;
    for (; at + kVecs * kLanes <= size; at += kVecs * kLanes) {
      Vec x[kVecs];
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v) x[v] = exponent(at + v * kLanes, kWhole);
      exp(x);
#pragma GCC unroll 4
      for (size_t v = 0; v < kVecs; ++v) use(at + v * kLanes, kWhole, x[v]);
    }
#pragma GCC unroll 1
    for (; at < size; at += kLanes) {
      Vec x[] = {exponent(at, size - at)};
      exp(x);
      use(at, size - at, x[0]);
    }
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
    Vec peaks = Set::splat(1e-20F), others = peaks;
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec vec = load_part(values + at, lanes, 0);
      const Vec higher = Set::max(Set::max(vec, Set::splat(0) - vec), others);
      others = peaks;
      peaks = higher;
    });
    const float peak = Set::largest(Set::max(peaks, others));
    const Vec factor = Set::splat(127 / peak);
    // Whole numbers add up exactly in a float, up to 2^24.
    Vec total = Set::splat(0);
    for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec rounded = Set::round(load_part(values + at, lanes, 0) * factor);
      const Vec clamped = Set::max(rounded, Set::splat(-127));  // only NaN can be out of range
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
    for_each_exp(
        size,
        [&](size_t at, auto lanes) { return Set::splat(0) - load_part(gates + at, lanes, 0); },
        [&](size_t at, auto lanes, Vec power) {
          const Vec x = load_part(gates + at, lanes, 0), up = load_part(ups + at, lanes, 0);
          store_part(out + at, lanes, x * up / (Set::splat(1) + power));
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

  static size_t find_above(const float* values, const float* radii, size_t size, float reach,
                           float cut, uint32_t* out) {
    constexpr size_t kBlock = 64;
    size_t count = 0, first = 0;
    for (; first + kBlock <= size; first += kBlock) {
      fetch({reinterpret_cast<uintptr_t>(radii + first) + kNear / 2, kBlock * sizeof(float)});
      // The first loop is vectorised. In the second, a product gathers eight flags as bits.
      uint8_t flags[kBlock];
      for (size_t i = 0; i < kBlock; ++i)
        flags[i] = values[first + i] + reach * radii[first + i] >= cut;
      uint64_t bits = 0;
#pragma GCC unroll 8
      for (size_t i = 0; i < kBlock; i += 8) {
        uint64_t eight = 0;
        std::memcpy(&eight, flags + i, sizeof eight);
        bits |= eight * 0x0102040810204080U >> 56U << i;
      }
      for (; bits != 0; bits &= bits - 1) {
        out[count++] = static_cast<uint32_t>(first + count_bits(~bits & (bits - 1)));
      }
    }
    for (; first < size; ++first) {
      if (values[first] + reach * radii[first] >= cut) out[count++] = static_cast<uint32_t>(first);
    }
    return count;
  }

  EC_NEVER_INLINE static void store_exps(const float* values, size_t size, float shift,
                                         float* out) {
    for_each_exp(
        size,
        [&](size_t at, auto lanes) { return load_part(values + at, lanes, 0) - Set::splat(shift); },
        [&](size_t at, auto lanes, Vec power) { store_part(out + at, lanes, power); });
  }

  static float exponentiate(const float* values, size_t size, float shift, float* out) {
    store_exps(values, size, shift, out);
    return sum_in_order(size, [&](size_t at, auto lanes) { return load_part(out + at, lanes, 0); });
  }

  static void to_half(const float* values, size_t size, uint16_t* out) {
    const Vec low = Set::splat(-65504), high = Set::splat(65504);
    for (size_t at = 0; at < size; at += kLanes) {
      Set::store_half(out + at, Set::min(Set::max(Set::load(values + at), low), high));
    }
  }

  // The weights of a pass push all K/V out of the processor's caches.
  static constexpr size_t kSlotsAhead = 24;
  static void prefetch_slots(const Attention& a, size_t first, size_t end) {
    for (size_t index = first; index < end && index < a.count; ++index) {
      for (size_t at = 0; at < a.head_size; at += kCacheLine / sizeof(uint16_t)) {
        Set::prefetch(a.keys + a.slots[index] * a.stride + at);
        Set::prefetch(a.values + a.slots[index] * a.stride + at);
      }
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

  static constexpr size_t in_whole_vectors(size_t size) {
    return (size + kMostLanes - 1) / kMostLanes * kMostLanes;
  }

  // Several heads at once, so that each key and value is widened once. Several keys at once, so
  // that their sums share the shuffling. The last key is repeated to the end of a vector, which
  // leaves the largest score as it is.
  template <size_t Heads>
  EC_ALWAYS_INLINE static void score_keys(const Attention& a, const float* queries, size_t size,
                                          Fetcher<Set>& fetcher) {
    constexpr size_t kKeys = 4, kBatch = 128;
    constexpr bool kHasQuarters = requires { Set::kSumsByQuarters; };
    const size_t room = in_whole_vectors(a.count), last = a.count - 1;
    for (size_t first = 0; first < room; first += kBatch) {
      const size_t count = room - first < kBatch ? room - first : kBatch;
      [[maybe_unused]] Vec quarters[Heads][kBatch / kKeys];
      for (size_t i = 0; i < count; i += kKeys) {
        const size_t key = first + i;
        const uint16_t* keys[kKeys];
#pragma GCC unroll 4
        for (size_t k = 0; k < kKeys; ++k) {
          keys[k] = a.keys + a.slots[key + k < last ? key + k : last] * a.stride;
        }
        fetcher.step(kKeys);
        if (a.is_cold) prefetch_slots(a, key + kSlotsAhead, key + kSlotsAhead + kKeys);
        Vec totals[Heads][kKeys];
        sum_scores<kLanes>(keys, queries, size, 0, totals);
#pragma GCC unroll 3
        for (size_t h = 0; h < Heads; ++h) {
          const Vec* own = totals[h];
          if constexpr (kHasQuarters) {
            quarters[h][i / kKeys] = Set::sum_to_quarters(own[0], own[1], own[2], own[3]);
          } else {
            Set::store_sums(a.scores + h * room + key, own[0], own[1], own[2], own[3]);
          }
        }
      }
      if constexpr (kHasQuarters) {
        for (size_t i = 0; i < count; i += kLanes) {
#pragma GCC unroll 3
          for (size_t h = 0; h < Heads; ++h) {
            Set::store(a.scores + h * room + first + i, Set::sum_quarters(&quarters[h][i / kKeys]));
          }
        }
      }
    }
  }

  // Turns scores into short weights, and gives the inverse of each head's sum of them.
  EC_NEVER_INLINE static void weigh_scores(float* scores, size_t heads, size_t count,
                                           float* normalisers) {
    const size_t room = in_whole_vectors(count);
    for (size_t h = 0; h < heads; ++h) normalisers[h] = largest(scores + h * room, room);
    for (size_t h = 0; h < heads; ++h) {
      const Vec peak = Set::splat(normalisers[h]);
      for (float* at = scores + h * room; at < scores + (h + 1) * room; at += kLanes) {
        Set::store(at, Set::load(at) - peak);
      }
    }
    store_exps(scores, heads * room, 0, scores);
    for (size_t h = 0; h < heads; ++h, scores += room) {
      normalisers[h] = 1 / sum_in_order(count, [&](size_t at, auto lanes) {
                         const Vec weights = load_part(scores + at, lanes, 0);
                         Set::store(scores + at, shorten(weights));
                         return weights;
                       });
    }
  }

  // Several vectors at once, since each sum must wait for its own last step.
  template <size_t Heads, size_t Vecs>
  EC_ALWAYS_INLINE static void mix_values(const Attention& a, size_t at, const float* normalisers,
                                          Fetcher<Set>& fetcher, float* out) {
    const size_t room = in_whole_vectors(a.count);
    Vec totals[Heads][Vecs];
#pragma GCC unroll 12
    for (size_t i = 0; i < Heads * Vecs; ++i) totals[i / Vecs][i % Vecs] = Set::splat(0);
    for (size_t i = 0; i < a.count; ++i) {
      const uint16_t* value = a.values + a.slots[i] * a.stride + at;
      fetcher.step();
      Vec weights[Heads];
#pragma GCC unroll 3
      for (size_t h = 0; h < Heads; ++h) weights[h] = Set::splat(a.scores[h * room + i]);
#pragma GCC unroll 4
      for (size_t v = 0; v < Vecs; ++v) {
        const Vec part = Set::load_half(value + v * kLanes);
#pragma GCC unroll 3
        for (size_t h = 0; h < Heads; ++h) totals[h][v] = Set::fma(part, weights[h], totals[h][v]);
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
  static void attend_heads(const Attention a, size_t first) {
    if (a.is_cold) prefetch_slots(a, 0, kSlotsAhead);
    float* queries = a.queries + first * a.head_size;
    for (size_t at = 0; at < Heads * a.head_size; at += kLanes) {
      Set::store(queries + at, shorten(Set::load(queries + at)));
    }
    Fetcher<Set> fetcher(a.ahead, 2 * a.count, first, Heads, a.heads);
    if (Heads > 1 && kLanes == kMostLanes && a.head_size == 64) {  // its queries fit in registers
      float own[Heads * 64];
      std::memcpy(own, queries, sizeof own);
      score_keys<Heads>(a, own, 64, fetcher);
    } else {
      score_keys<Heads>(a, queries, a.head_size, fetcher);
    }
    float normalisers[Heads];
    weigh_scores(a.scores, Heads, a.count, normalisers);
    float* out = a.out + first * a.head_size;
    size_t at = 0;
    for (; at + 4 * kLanes <= a.head_size; at += 4 * kLanes) {
      mix_values<Heads, 4>(a, at, normalisers, fetcher, out);
    }
    for (; at < a.head_size; at += kLanes) mix_values<Heads, 1>(a, at, normalisers, fetcher, out);
  }

  static void attend(const Attention& attention) {
    size_t head = 0;
    if constexpr (kLanes > 1) {  // without vectors it would be much code
      for (; head + 3 <= attention.heads; head += 3) attend_heads<3>(attention, head);
    }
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

  static constexpr Kernels table(const char* name, float row_cost,
                                 decltype(Kernels::multiply_panel) multiply = multiply_panel,
                                 decltype(Kernels::arrange) arrange = nullptr) {
    return {name,      row_cost,    arrange,    multiply,     split_blocks, multiply_nibble_panel,
            dot_rows,  dot_nibbles, quantise,   dot,          add,          rotate,
            gate,      largest,     find_above, exponentiate, to_half,      attend,
            distances, fetch};
  }
};

}  // namespace ec
