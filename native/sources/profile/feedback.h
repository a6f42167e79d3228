#pragma once

#include <algorithm>
#include <cstdint>

namespace ec {

// How often the writer took and dismissed suggestions, with the recent ones counting most.
struct Feedback {
  static constexpr uint64_t kKept = 256;

  uint32_t accepted = 0;
  uint32_t rejected = 0;

  uint64_t total() const { return uint64_t{accepted} + rejected; }
  Feedback plus(Feedback more) const {
    const uint64_t halvings = std::min<uint64_t>(more.total() / kKept, 32);
    uint64_t taken = (uint64_t{accepted} >> halvings) + more.accepted;
    uint64_t dismissed = (uint64_t{rejected} >> halvings) + more.rejected;
    for (; taken + dismissed > kKept; dismissed /= 2) taken /= 2;
    return {static_cast<uint32_t>(taken), static_cast<uint32_t>(dismissed)};
  }
};

}  // namespace ec
