#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/kernels/kernels.h"

namespace ec {

// How far one thread has prefetched the weights, which lie in the order of their use. A pass of few
// rows waits for memory, so it gains a lead while it does other work, and spends it on products.
//
// Some processors drop the prefetches that come faster than memory serves them. So sizes are what
// memory can deliver during the work, and products prefetch what is near in any case.
class alignas(kCacheLine) WeightStream {
 public:
  // Several threads each read a part of a matrix, so what follows a thread's part is not its own.
  void begin_product(size_t rows, size_t threads) {
    rows_ = rows;
    gains_lead_ = rows <= kRowsAtPaceOfMemory && threads == 1;
  }

  Ahead during_panel(const int8_t* panel, size_t size) {
    near_end_ = reinterpret_cast<uintptr_t>(panel) + size + kNear;
    if (fetched_ < near_end_ || fetched_ > near_end_ + 2 * kMostLead) {
      fetched_ = near_end_;
      if (rows_ <= kRowsInOneSweep) return {};
    }
    if (gains_lead_) return meanwhile(size * rows_ / kRowsAtPaceOfMemory);
    return take(fetched_ == near_end_ ? size : 0);
  }

  Ahead meanwhile(size_t size) {
    return take(gains_lead_ && fetched_ < near_end_ + kMostLead ? size : 0);
  }

 private:
  static constexpr size_t kRowsAtPaceOfMemory = 16;  // their product takes as long as the reading
  static constexpr size_t kRowsInOneSweep = 6;       // what is near keeps memory busy
  static constexpr size_t kMostLead = size_t{768} * 1024;  // it stays in the second cache

  Ahead take(size_t size) {
    fetched_ += size;
    return {fetched_ - size, size};
  }

  size_t rows_ = 0;
  bool gains_lead_ = false;
  uintptr_t near_end_ = 0;
  uintptr_t fetched_ = 0;
};

}  // namespace ec
