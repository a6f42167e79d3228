// The arithmetic of a pass and of the head, once for each instruction set.
//
// A row's result never depends on the other rows of a call: that is what makes warm equal cold.
// Every set gives the same bits, since quantising turns the least difference into other words.
//
// Files that implement a set are compiled for it, so they must not instantiate anything that the
// linker could share with other files. Hence plain pointers here.
#pragma once

#include <cstddef>
#include <cstdint>

namespace ec {

// An INT8 matrix is stored as panels of kPanel columns, each [depth / kGroup][kPanel][kGroup],
// so that a product reads memory once, in order. Depth is a multiple of kPanel.
// Where it multiplies several rows, the two weights in each half of a group sum to at most 128
// in size, so that their products with unsigned bytes fit 16 bits.
constexpr size_t kPanel = 64;
constexpr size_t kGroup = 4;

constexpr size_t in_whole_panels(size_t size) { return (size + kPanel - 1) / kPanel * kPanel; }

constexpr size_t kCacheLine = 64;
// A product prefetches its weights this many bytes before it reads them.
constexpr size_t kNear = 8192;

// Weights whose turn comes later still. A kernel may prefetch them evenly as it works, so that
// memory is never idle. They are never read, so they need not exist.
struct Ahead {
  uintptr_t from = 0;
  size_t size = 0;
};

// Values lie in [-127, 127].
struct QuantisedRows {
  const int8_t* values;  // [count][depth]
  const float* scales;
  const int32_t* sums;  // of each row's values
  size_t count;
  size_t depth;
  const int32_t* arranged = nullptr;  // what `Kernels::arrange` made of several rows
  Ahead ahead = {};
};

constexpr size_t arranged_size(const QuantisedRows& rows) { return 2 * rows.count * rows.depth; }

// In a four-bit matrix, a weight is (its nibble - kNibbleZero) times a signed byte that the
// kNibbleBlock inputs of its block share. So a column still has one scale, and its sum is one exact
// integer. Sums wrap at 32 bits; export keeps the multipliers small enough that they never do.
//
// For each block, a panel has the columns' multipliers, [kPanel], and then their nibbles,
// [kBlockGroups][kPanel][kGroup]. A byte holds an even input's nibble, and above it the next one's.
constexpr size_t kNibbleBlock = 32;
constexpr size_t kBlockGroups = kNibbleBlock / 2 / kGroup;
constexpr size_t kBlockBytes = kPanel + kPanel * kNibbleBlock / 2;
constexpr int32_t kNibbleZero = 8;

// A block of one row's values, in the order of the nibbles.
struct RowBlock {
  int8_t even[kNibbleBlock / 2];
  int8_t odd[kNibbleBlock / 2];
  int32_t offset;  // -kNibbleZero times their sum
};

struct BlockedRows {
  const RowBlock* blocks;  // [count][length]
  const float* scales;
  size_t count;
  size_t length;
  Ahead ahead = {};
};

// One token's query heads that share a K/V head, and the slots that they attend to.
struct Attention {
  float* queries;  // [heads][head_size], already scaled; they are rounded in place
  size_t heads;
  size_t head_size;      // a multiple of 16
  const uint16_t* keys;  // float16, of slot 0
  const uint16_t* values;
  size_t stride;  // between slots
  const uint32_t* slots;
  size_t count;
  float* scores;         // room for [heads][in_whole_panels(count)]
  float* out;            // [heads][head_size]
  bool is_cold = false;  // the keys and values are in none of the processor's caches
  Ahead ahead = {};
};

struct Kernels {
  const char* name;
  // A pass waits for memory, so one more row adds only this share to its time. Four-bit weights
  // take less reading and more arithmetic, which doubles it.
  float row_cost;

  // A set that has this needs it called on several rows, once for all the panels that they meet.
  void (*arrange)(const QuantisedRows& rows, int32_t* out);
  // out[row * stride + column] = (rows[row] . panel[column]) * row's scale * scales[column]
  void (*multiply_panel)(const QuantisedRows& rows, const int8_t* panel, const float* scales,
                         float* out, size_t stride);
  // Writes `count` blocks, for multiply_nibble_panel: the same product with a four-bit panel.
  void (*split_blocks)(const int8_t* values, size_t count, RowBlock* out);
  void (*multiply_nibble_panel)(const BlockedRows& rows, const int8_t* panel, const float* scales,
                                float* out, size_t stride);
  // out[i] = table[rows[i]] . query, where the caller has ruled out overflow.
  void (*dot_rows)(const int8_t* table, size_t width, const uint32_t* rows, size_t count,
                   const int16_t* query, int32_t* out);
  // out[i] = row i . query. Byte j of a row holds value j, from 0 to 15, and above it value
  // j + depth / 2.
  void (*dot_nibbles)(const uint8_t* rows, size_t depth, size_t count, const int8_t* query,
                      int32_t* out);

  // Writes values in [-127, 127] and their sum; returns the scale.
  float (*quantise)(const float* values, size_t size, int8_t* out, int32_t* sum);
  float (*dot)(const float* a, const float* b, size_t size);
  void (*add)(const float* values, size_t size, float* totals);
  // RoPE on one head, which is first scaled. Value i pairs with value i + half.
  void (*rotate)(const float* head, size_t half, float scale, const float* cosines,
                 const float* sines, float* out);
  // out = silu(gates) * ups
  void (*gate)(const float* gates, const float* ups, size_t size, float* out);
  float (*largest)(const float* values, size_t size);
  // Writes each i for which values[i] + reach * radii[i] >= cut, and returns their number.
  size_t (*find_above)(const float* values, const float* radii, size_t size, float reach, float cut,
                       uint32_t* out);
  // Writes exp(values - shift) and returns its sum. `out` may be `values`.
  float (*exponentiate)(const float* values, size_t size, float shift, float* out);
  void (*to_half)(const float* values, size_t size, uint16_t* out);  // size: a multiple of 16
  void (*attend)(const Attention& attention);
  // out[i] = the number of bits in which key i differs from the query
  void (*distances)(const uint64_t* keys, size_t words, size_t count, const uint64_t* query,
                    uint32_t* out);
  // Asks for all of it at once.
  void (*fetch)(Ahead ahead);
};

extern const Kernels kScalarKernels;
#if defined(EC_X86_KERNELS)
extern const Kernels kAvx2Kernels;
extern const Kernels kAvxVnniKernels;
extern const Kernels kAvx512Kernels;
#elif defined(EC_ARM_KERNELS)
extern const Kernels kNeonKernels;
extern const Kernels kNeonDotKernels;
#elif defined(EC_WASM_KERNELS)
extern const Kernels kSimd128Kernels;
const Kernels* relaxed_kernels();  // none where the engine lacks Relaxed SIMD
#endif

}  // namespace ec
