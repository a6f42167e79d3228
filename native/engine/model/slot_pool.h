#pragma once

#include <cstddef>

#include "base/platform.h"
#include "engine/model/backend.h"

namespace ec {

// Keys and values as [layer][slot][key or value][kv head][head size]: attention reads one layer
// of many slots.
template <class Number>
class SlotPool {
 public:
  explicit SlotPool(const Shape& shape)
      : layers_(shape.layers),
        width_(shape.kv_width()),
        pages_(layers_ * kSlots * width_ * sizeof(Number)) {}

  Number* at(size_t layer, Slot slot) const {
    return static_cast<Number*>(pages_.data()) + (layer * kSlots + slot) * width_;
  }

  void wipe_slot(Slot slot) {
    for (size_t layer = 0; layer < layers_; ++layer) wipe(at(layer, slot), width_ * sizeof(Number));
  }

  void release_all_but_first() {
    const size_t row = width_ * sizeof(Number);
    for (size_t layer = 0; layer < layers_; ++layer) {
      pages_.release((layer * kSlots + 1) * row, (kSlots - 1) * row);
    }
  }

 private:
  size_t layers_;
  size_t width_;
  Pages pages_;
};

}  // namespace ec
