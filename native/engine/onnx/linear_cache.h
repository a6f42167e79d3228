#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/platform.h"
#include "engine/bundle/bundle.h"
#include "engine/kernels/kernels.h"
#include "engine/onnx/ort.h"

namespace ec {

// The keys and values of one path, by position, in the memory where the session wants them. Each
// tensor is both the past and the present of a run, so nothing is copied from or to a device.
class LinearCache {
 public:
  LinearCache(const ort::Runtime& runtime, const ort::Session& session, const Bundle& bundle,
              const Kernels& kernels, bool is_half);

  // Leaves the first token's keys and values, and zeros.
  void reset();
  void bind(std::vector<ort::Session::Binding>& inputs,
            std::vector<ort::Session::Binding>& outputs) const;

 private:
  struct Part {
    std::string past;
    std::string present;
    std::vector<int64_t> shape;
    std::span<const float> first;  // [kv head][head size]
    std::span<char> own;           // empty if the tensor is on a device
    ort::Owned<OrtValue> tensor;
  };

  size_t bytes_of(size_t width) const { return width * shape_.positions * number_size_; }

  const ort::Runtime& runtime_;
  const Kernels& kernels_;
  int type_;
  size_t number_size_;
  Shape shape_;
  ort::Owned<OrtAllocator> allocator_;
  std::optional<Pages> pages_;
  std::vector<Part> parts_;
};

}  // namespace ec
