// What the kernels need of a compiler beyond standard C++. Microsoft's has no inline assembly for
// 64 bits, no builtins and no operators on vectors. clang-cl has all that Clang has.
#pragma once

#include <cstdint>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

#define EC_MSVC
#define EC_ALWAYS_INLINE __forceinline
#define EC_NEVER_INLINE __declspec(noinline)
#define EC_KEEP_IN_REGISTER(kind, value) static_cast<void>(value)
#define EC_KEEP_EFFECT() static_cast<void>(0)
#pragma warning(disable : 4068)  // GCC's pragmas for unrolling

#else
#define EC_ALWAYS_INLINE [[gnu::always_inline]]
#define EC_NEVER_INLINE [[gnu::noinline]]
// The optimiser must take the value to have changed here.
#define EC_KEEP_IN_REGISTER(kind, value) __asm__ volatile("" : "+" kind(value))
// GCC drops the calls of a function that only prefetches.
#define EC_KEEP_EFFECT() __asm__ volatile("")
#endif

namespace ec {

static inline int count_bits(uint64_t bits) {
#if !defined(EC_MSVC)
  return __builtin_popcountll(bits);
#elif defined(__AVX2__)
  return static_cast<int>(__popcnt64(bits));
#else
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
#endif
}

}  // namespace ec
