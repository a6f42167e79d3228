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

#include "engine/kernels/attention.h"
#include "engine/kernels/compilers.h"
#include "engine/kernels/kernels.h"
#include "engine/kernels/vectors.h"

namespace ec {

template <class Set>
struct Generic {
  using V = Vectors<Set>;
  using Vec = typename Set::Vec;
  static constexpr size_t kLanes = Set::kLanes;

  static void fetch(Ahead ahead) {
    for (size_t at = 0; at < ahead.size; at += kCacheLine) {
      Set::prefetch(reinterpret_cast<const void*>(ahead.from + at));  // NOLINT(*-int-to-ptr)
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
    V::for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec vec = V::load_part(values + at, lanes, 0);
      const Vec higher = Set::max(Set::max(vec, Set::splat(0) - vec), others);
      others = peaks;
      peaks = higher;
    });
    const float peak = Set::largest(Set::max(peaks, others));
    const Vec factor = Set::splat(127 / peak);
    // Whole numbers add up exactly in a float, up to 2^24.
    Vec total = Set::splat(0);
    V::for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec rounded = Set::round(V::load_part(values + at, lanes, 0) * factor);
      const Vec clamped = Set::max(rounded, Set::splat(-127));  // only NaN can be out of range
      total = total + clamped;
      int8_t bytes[kLanes];
      Set::store_bytes(bytes, clamped);
      std::memcpy(out + at, bytes, lanes);
    });
    *sum_out = static_cast<int32_t>(V::sum(total));
    return peak / 127;
  }

  static float dot(const float* a, const float* b, size_t size) {
    return V::sum_in_order(size, [&](size_t at, auto lanes) {
      return V::load_part(a + at, lanes, 0) * V::load_part(b + at, lanes, 0);
    });
  }

  static void add(const float* values, size_t size, float* totals) {
    V::for_each_vector(size, [&](size_t at, auto lanes) {
      const Vec total = V::load_part(totals + at, lanes, 0) + V::load_part(values + at, lanes, 0);
      V::store_part(totals + at, lanes, total);
    });
  }

  static void rotate(const float* head, size_t half, float scale, const float* cosines,
                     const float* sines, float* out) {
    V::for_each_vector(half, [&](size_t at, auto lanes) {
      const Vec low = V::load_part(head + at, lanes, 0) * Set::splat(scale);
      const Vec high = V::load_part(head + half + at, lanes, 0) * Set::splat(scale);
      const Vec cos = V::load_part(cosines + at, lanes, 0),
                sin = V::load_part(sines + at, lanes, 0);
      V::store_part(out + at, lanes, low * cos - high * sin);
      V::store_part(out + half + at, lanes, high * cos + low * sin);
    });
  }

  static void gate(const float* gates, const float* ups, size_t size, float* out) {
    V::for_each_exp(
        size,
        [&](size_t at, auto lanes) { return Set::splat(0) - V::load_part(gates + at, lanes, 0); },
        [&](size_t at, auto lanes, Vec power) {
          const Vec x = V::load_part(gates + at, lanes, 0), up = V::load_part(ups + at, lanes, 0);
          V::store_part(out + at, lanes, x * up / (Set::splat(1) + power));
        });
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

  static float exponentiate(const float* values, size_t size, float shift, float* out) {
    V::store_exps(values, size, shift, out);
    return V::sum_in_order(size,
                           [&](size_t at, auto lanes) { return V::load_part(out + at, lanes, 0); });
  }

  static void to_half(const float* values, size_t size, uint16_t* out) {
    const Vec low = Set::splat(-65504), high = Set::splat(65504);
    for (size_t at = 0; at < size; at += kLanes) {
      Set::store_half(out + at, Set::min(Set::max(Set::load(values + at), low), high));
    }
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
    constexpr auto attend = AttentionKernel<Set>::attend;
    return {name,      row_cost,    arrange,    multiply,     split_blocks, multiply_nibble_panel,
            dot_rows,  dot_nibbles, quantise,   dot,          add,          rotate,
            gate,      V::largest,  find_above, exponentiate, to_half,      attend,
            distances, fetch};
  }
};

}  // namespace ec
