#pragma once

#include <algorithm>
#include <span>

#include "base/platform.h"
#include "engine/model/backend.h"

namespace ec {

// The embedding of each slot's token, from which its keys and values can be computed again.
class SlotEmbeddings {
 public:
  explicit SlotEmbeddings(size_t width) : width_(width), pages_(kSlots * width * sizeof(float)) {}

  std::span<float> of(Slot slot) const {
    return {static_cast<float*>(pages_.data()) + slot * width_, width_};
  }

  void keep(const Pass& pass) const {
    for (size_t row = 0; row < pass.paths.size(); ++row) {
      std::copy_n(&pass.embeddings[row * width_], width_, of(pass.paths[row].back()).begin());
    }
  }

  void wipe_slot(Slot slot) const { wipe(of(slot).data(), of(slot).size_bytes()); }
  void release() { pages_.release(0, kSlots * width_ * sizeof(float)); }

 private:
  size_t width_;
  Pages pages_;
};

}  // namespace ec
