// Attention over float16 keys and values, for any `Set` that generic.h describes.
#pragma once

#include <cstring>

#include "engine/kernels/compilers.h"
#include "engine/kernels/fetcher.h"
#include "engine/kernels/kernels.h"
#include "engine/kernels/vectors.h"

namespace ec {

template <class Set>
struct AttentionKernel {
  using V = Vectors<Set>;
  using Vec = typename Set::Vec;
  static constexpr size_t kLanes = Set::kLanes;
  static constexpr size_t kMostLanes = 16;

  // Rounds to 13 significant bits. A float16 has 11, so their product is exact in a float.
  static Vec shorten(Vec whole) {
    const Vec spread = whole * Set::splat(0x1p11F + 1);
    return spread - (spread - whole);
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
    for (size_t h = 0; h < heads; ++h) normalisers[h] = V::largest(scores + h * room, room);
    for (size_t h = 0; h < heads; ++h) {
      const Vec peak = Set::splat(normalisers[h]);
      for (float* at = scores + h * room; at < scores + (h + 1) * room; at += kLanes) {
        Set::store(at, Set::load(at) - peak);
      }
    }
    V::store_exps(scores, heads * room, 0, scores);
    for (size_t h = 0; h < heads; ++h, scores += room) {
      normalisers[h] = 1 / V::sum_in_order(count, [&](size_t at, auto lanes) {
                         const Vec weights = V::load_part(scores + at, lanes, 0);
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
};

}  // namespace ec
