// Loops, sums and exponentials over the vectors of a `Set`, which generic.h describes.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include "engine/kernels/compilers.h"

namespace ec {

template <class Set>
struct Vectors {
  using Vec = typename Set::Vec;
  static constexpr size_t kLanes = Set::kLanes;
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

  EC_NEVER_INLINE static void store_exps(const float* values, size_t size, float shift,
                                         float* out) {
    for_each_exp(
        size,
        [&](size_t at, auto lanes) { return load_part(values + at, lanes, 0) - Set::splat(shift); },
        [&](size_t at, auto lanes, Vec power) { store_part(out + at, lanes, power); });
  }
};

}  // namespace ec
