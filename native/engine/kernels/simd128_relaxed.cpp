// Exact products with Relaxed SIMD, which multiplies bytes. An engine without it refuses a whole
// module that has one such instruction, so this is a module of its own. It may have no static data.
//
// The specification fixes a product only where the second factor has seven bits, as a nibble has.
// Otherwise an engine does what its processor does, and the same each time.
#include "engine/kernels/generic.h"
#include "engine/kernels/simd128_products.h"

namespace ec::simd128 {
namespace {

v128_t add_product(v128_t sum, v128_t weights, v128_t values) {
  return wasm_i32x4_relaxed_dot_i8x16_i7x16_add(values, weights, sum);
}

// What the engine makes of the largest values with weights whose bits are all set.
enum class Dot : int32_t { kSigned = 4 * 127 * -1, kUnsigned = 4 * 127 * 255 };

Dot dot_of_engine() {
  return Dot{add_product(in_register(0), in_register(-1), in_register(0x7F7F7F7F))[0]};
}

void multiply_bytes(const QuantisedRows rows, const int8_t* panel, const float* scales, float* out,
                    size_t stride) {
  const int32_t added = dot_of_engine() == Dot::kUnsigned ? 128 : 0;
  const v128_t signs = wasm_u8x16_splat(added);
  const auto unpack = [&](const int8_t* from, v128_t* parts) {
    parts[0] = wasm_v128_load(from) ^ signs;
    parts[1] = wasm_v128_load(from + kPanel * kGroup) ^ signs;
  };
  Totals totals[kBlockRows];
  std::memset(totals, 0, rows.count * sizeof *totals);
  // A few rows wait for memory, which is slow to deliver two groups side by side.
  const bool are_few = rows.count <= 2;
  for (size_t at = 0; at < rows.depth; at += (are_few ? 1 : 2) * kGroup) {
    const int8_t* weights = panel + at * kPanel;
    if (!are_few) {
      add_parts<1>(weights, reinterpret_cast<const int32_t*>(rows.values + at), rows.depth / kGroup,
                   rows.count, totals, unpack, add_product);
    }
#pragma GCC unroll 1
    for (size_t r = 0; are_few && r < rows.count; ++r) {
      const v128_t values = load_group(rows.values + r * rows.depth + at, 0);
      for (size_t v = 0; v < kPanelVecs; ++v) {
        const v128_t own = wasm_v128_load(weights + v * kVecBytes) ^ signs;
        totals[r][v] = add_product(totals[r][v], own, values);
      }
    }
  }
  for (size_t r = 0; r < rows.count; ++r) {
    store_scaled(totals[r], -added * rows.sums[r], rows.scales[r], scales, out + r * stride);
  }
}

// A block's sums, where one instruction adds four products.
struct WideSums {
  static v128_t start(int32_t offset) { return wasm_i32x4_splat(offset); }
  static constexpr auto add = add_product;
  static v128_t multiplied(v128_t sums, const int8_t* multipliers) {
    const v128_t halves = wasm_i16x8_extend_low_i8x16(wasm_v128_load32_zero(multipliers));
    return sums * wasm_i32x4_extend_low_i16x8(halves);
  }
};

// Where it adds two. They fit 16 bits, as those of AVX2 do.
struct NarrowSums {
  static v128_t start(int32_t offset) {
    return wasm_i16x8_splat(static_cast<int16_t>(offset >> 1));
  }
  static v128_t add(v128_t sums, v128_t nibbles, v128_t values) {
    return wasm_i16x8_add(sums, wasm_i16x8_relaxed_dot_i8x16_i7x16(values, nibbles));
  }
  static v128_t multiplied(v128_t sums, const int8_t* multipliers) {
    return wasm_i32x4_dot_i16x8(sums, load_multipliers(multipliers));
  }
};

template <class Sums>
struct Nibbles {
  using Vec = v128_t;
  static constexpr size_t kLanes = kColumnsInVec;
  static constexpr size_t kNibbleRows = 4;

  template <size_t Rows>
  static void multiply_nibble_tile(const BlockedRows rows, size_t first, const int8_t* panel,
                                   const float* scales, float* out, size_t stride) {
    constexpr size_t kVecs = Rows <= 2 ? 4 : 2;
    const v128_t mask = in_register(0x0F0F0F0F);
    Totals totals[Rows] = {};
    for (size_t block = 0; block < rows.length; ++block, panel += kBlockBytes) {
      RowBlock own[Rows];
      for (size_t r = 0; r < Rows; ++r) own[r] = rows.blocks[(first + r) * rows.length + block];
#pragma GCC unroll 1
      for (size_t v = 0; v < kPanelVecs; v += kVecs) {
        v128_t sums[Rows][kVecs];
        for (size_t i = 0; i < Rows * kVecs; ++i)
          sums[i / kVecs][i % kVecs] = Sums::start(own[i / kVecs].offset);
#pragma GCC unroll 1
        for (size_t group = 0; group < kBlockGroups; ++group) {
          const int8_t* pairs = panel + kPanel + (group * kPanelVecs + v) * kVecBytes;
          v128_t bytes[kVecs];
          for (size_t i = 0; i < kVecs; ++i) bytes[i] = wasm_v128_load(pairs + i * kVecBytes);
#pragma GCC unroll 2
          for (int shift = 0; shift <= 4; shift += 4) {
            for (size_t r = 0; r < Rows; ++r) {
              const v128_t values = load_group(shift == 0 ? own[r].even : own[r].odd, group);
              for (size_t i = 0; i < kVecs; ++i)
                sums[r][i] = Sums::add(sums[r][i], wasm_u16x8_shr(bytes[i], shift) & mask, values);
            }
          }
        }
        for (size_t i = 0; i < kVecs; ++i) {
          for (size_t r = 0; r < Rows; ++r)
            totals[r][v + i] += Sums::multiplied(sums[r][i], panel + (v + i) * kColumnsInVec);
        }
      }
    }
    for (size_t r = 0; r < Rows; ++r) {
      store_scaled(totals[r], 0, rows.scales[first + r], scales, out + r * stride);
    }
  }
};

}  // namespace

// False where pairs of products saturate at 16 bits, and multiply_panel must not be called.
[[clang::export_name("has_dot")]] bool has_dot() {
  return dot_of_engine() == Dot::kSigned || dot_of_engine() == Dot::kUnsigned;
}

[[clang::export_name("multiply_panel")]] void relaxed_panel(const QuantisedRows& rows,
                                                            const int8_t* panel,
                                                            const float* scales, float* out,
                                                            size_t stride) {
  multiply_panel<multiply_bytes>(rows, panel, scales, out, stride);
}

[[clang::export_name("multiply_nibble_panel")]] void relaxed_nibble_panel(
    const BlockedRows& rows, const int8_t* panel, const float* scales, float* out, size_t stride) {
  if (has_dot()) {
    Generic<Nibbles<WideSums>>::multiply_nibble_panel(rows, panel, scales, out, stride);
  } else {
    Generic<Nibbles<NarrowSums>>::multiply_nibble_panel(rows, panel, scales, out, stride);
  }
}

}  // namespace ec::simd128
