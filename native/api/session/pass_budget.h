// How many rows a pass may have, so that a newer call never waits long for it on any device.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

namespace ec {

class PassBudget {
 public:
  static constexpr std::chrono::duration<double, std::milli> kTime{50};
  // With fewer rows a pass mostly waits for memory, and more would only need larger buffers.
  static constexpr size_t kLeastRows = 12, kMostRows = 72;

  size_t rows() const { return rows_; }

  // Moves a step at a time, so that one pass that was held up changes little.
  void record(size_t rows, std::chrono::duration<double, std::milli> taken) {
    if (rows < rows_ && taken <= kTime) return;
    const double fitting = static_cast<double>(rows) * (kTime / taken);
    if (fitting < static_cast<double>(rows_)) {
      rows_ = std::max(rows_ - kStep, kLeastRows);
    } else if (fitting >= static_cast<double>(rows_ + kStep)) {
      rows_ = std::min(rows_ + kStep, kMostRows);
    }
  }

 private:
  static constexpr size_t kStep = 6;  // a tile of the AVX-512 kernel
  size_t rows_ = 36;
};

}  // namespace ec
