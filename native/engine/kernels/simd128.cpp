// WebAssembly's 128-bit vectors. They have no fused multiply-add, no float16 and no prefetch.
#include <wasm_simd128.h>

#include "engine/kernels/generic.h"
#include "engine/kernels/simd128_products.h"

namespace ec {
namespace {

struct Simd128 {
  using Vec [[gnu::vector_size(16)]] = float;
  static constexpr size_t kLanes = 4;
  static constexpr size_t kNibbleRows = 2;

  static v128_t bits(Vec vec) { return __builtin_bit_cast(v128_t, vec); }
  static Vec floats(v128_t vec) { return __builtin_bit_cast(Vec, vec); }

  static Vec splat(float value) { return floats(wasm_f32x4_splat(value)); }
  static Vec load(const float* from) { return floats(wasm_v128_load(from)); }
  static void store(float* to, Vec vec) { wasm_v128_store(to, bits(vec)); }
  // These two are the scalar set's, four at a time.
  static Vec load_half(const uint16_t* from) {
    const v128_t shifted = wasm_i32x4_shl(wasm_i32x4_load16x4(from), 13);
    return floats(wasm_v128_and(shifted, wasm_u32x4_splat(0x8FFFE000))) * splat(0x1p112F);
  }
  static void store_half(uint16_t* to, Vec vec) {
    using Words [[gnu::vector_size(16)]] = uint32_t;
    const Vec given = floats(wasm_f32x4_abs(bits(vec)));
    const Vec rounded = given < 0x1p-14F ? given + 0.5F - 0.5F : given;
    const auto size = __builtin_bit_cast(Words, rounded * 0x1p-112F);
    const Words sign = __builtin_bit_cast(Words, vec) >> 31U << 15U;
    const auto half =
        __builtin_bit_cast(v128_t, (size + 0xFFFU + (size >> 13U & 1U)) >> 13U | sign);
    wasm_v128_store64_lane(to, wasm_u16x8_narrow_i32x4(half, half), 0);
  }
  // Converting saturates, which is slow. Added to this, a whole number is in the lowest bits.
  static constexpr float kWholeInLowBits = 0x1.8p23F;
  static void store_bytes(int8_t* to, Vec vec) {
    const v128_t lowest = wasm_i32x4_splat(0x0C080400);
    wasm_v128_store32_lane(to, wasm_i8x16_swizzle(bits(vec + kWholeInLowBits), lowest), 0);
  }
  static Vec power_of_two(Vec n) {
    return floats(wasm_i32x4_shl(bits(n + (kWholeInLowBits + 127)), 23));
  }
  static Vec fma(Vec a, Vec b, Vec c) { return a * b + c; }
  static Vec max(Vec a, Vec b) { return floats(wasm_f32x4_pmax(bits(b), bits(a))); }
  static Vec min(Vec a, Vec b) { return floats(wasm_f32x4_pmin(bits(b), bits(a))); }
  static Vec round(Vec vec) { return floats(wasm_f32x4_nearest(bits(vec))); }

  static Vec add_halves(Vec a, Vec b) {
    return __builtin_shufflevector(a, b, 0, 1, 4, 5) + __builtin_shufflevector(a, b, 2, 3, 6, 7);
  }
  static void store_sums(float* to, Vec a, Vec b, Vec c, Vec d) {
    const Vec ab = add_halves(a, b), cd = add_halves(c, d);
    store(to, __builtin_shufflevector(ab, cd, 0, 2, 4, 6) +
                  __builtin_shufflevector(ab, cd, 1, 3, 5, 7));
  }
  static float largest(Vec vec) {
    vec = max(vec, __builtin_shufflevector(vec, vec, 2, 3, 0, 1));
    return vec[0] > vec[1] ? vec[0] : vec[1];
  }
  static void prefetch(const void*) {}

  template <size_t Rows>
  static constexpr auto multiply_nibble_tile = simd128::multiply_nibble_tile<Rows>;

  static int32_t dot_row(const int8_t* row, const int16_t* query, size_t size) {
    v128_t total = wasm_i32x4_splat(0);
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += 8) {
      total += wasm_i32x4_dot_i16x8(wasm_i16x8_load8x8(row + at), wasm_v128_load(query + at));
    }
    return __builtin_reduce_add(total);
  }

  static int32_t dot_nibble_row(const uint8_t* row, const int8_t* query, size_t size) {
    v128_t total = wasm_i32x4_splat(0);
#pragma GCC unroll 2
    for (size_t at = 0; at < size; at += 8) {
      const v128_t pairs = wasm_u16x8_load8x8(row + at);
      total += wasm_i32x4_dot_i16x8(wasm_v128_and(pairs, wasm_i16x8_splat(15)),
                                    wasm_i16x8_load8x8(query + at));
      total +=
          wasm_i32x4_dot_i16x8(wasm_u16x8_shr(pairs, 4), wasm_i16x8_load8x8(query + size + at));
    }
    return __builtin_reduce_add(total);
  }
};

}  // namespace

const Kernels kSimd128Kernels =
    Generic<Simd128>::table("simd128", 0.6F, simd128::multiply_panel<simd128::multiply_block>);

}  // namespace ec
