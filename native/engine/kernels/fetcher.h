#pragma once

#include "engine/kernels/compilers.h"
#include "engine/kernels/kernels.h"

namespace ec {

// Spreads the prefetching of `Ahead` over a kernel's steps. No line is asked for twice, which would
// hold up the loads around it.
template <class Set>
class Fetcher {
 public:
  Fetcher(Ahead ahead, size_t steps)
      : next_(ahead.from),
        due_(ahead.from),
        stride_(static_cast<uint32_t>(ahead.size + steps - 1) / static_cast<uint32_t>(steps)) {}

  // For the tile of `rows` rows from `first` on, among `count`.
  Fetcher(Ahead ahead, size_t steps, size_t first, size_t rows, size_t count)
      : Fetcher(share(ahead, first, rows, count), steps) {}

  EC_ALWAYS_INLINE void step(size_t count = 1) {
#pragma GCC unroll 1
    for (due_ += count * stride_; next_ < due_; next_ += kCacheLine) {
      Set::prefetch(reinterpret_cast<const void*>(next_));  // NOLINT(*-int-to-ptr)
    }
  }

 private:
  static Ahead share(Ahead ahead, size_t first, size_t rows, size_t count) {
    const size_t each = static_cast<uint32_t>(ahead.size) / static_cast<uint32_t>(count);
    return {ahead.from + first * each, rows * each};
  }

  uintptr_t next_;
  uintptr_t due_;
  size_t stride_;
};

}  // namespace ec
