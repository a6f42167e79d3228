// The plumbing between ONNX Runtime and an operator written as a C++ function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "onnx/ort.h"

namespace ec::ort {

class Attributes {
 public:
  Attributes(const Runtime& runtime, const OrtKernelInfo* info) : runtime_(runtime), info_(info) {}
  size_t below(const char* name, size_t limit) const;
  float number(const char* name) const;

 private:
  const Runtime& runtime_;
  const OrtKernelInfo* info_;
};

// One execution of one node. A graph is a file from outside, so operators check every size.
class Call {
 public:
  Call(const Runtime& runtime, OrtKernelContext* context) : runtime_(runtime), context_(context) {}

  size_t input_count() const;
  std::span<const float> floats(size_t index) const { return input<float>(index, kFloat); }
  std::span<const int8_t> bytes(size_t index) const { return input<int8_t>(index, kInt8); }
  std::span<float> output(size_t rows, size_t columns) const;

  // Calls work(part) for each part under `parts`, on the session's threads. It must not throw.
  template <class Work>
  void in_parallel(size_t parts, Work work) const {
    if (parts == 1) return work(0);
    const auto call = [](void* data, size_t part) { (*static_cast<Work*>(data))(part); };
    runtime_.check(runtime_.KernelContext_ParallelFor(context_, call, parts, 0, &work));
  }

 private:
  template <class T>
  std::span<const T> input(size_t index, int type) const {
    size_t count = 0;
    const void* data = input_data(index, type, count);
    return {static_cast<const T*>(data), count};
  }
  const void* input_data(size_t index, int type, size_t& count) const;

  const Runtime& runtime_;
  OrtKernelContext* context_;
};

void require_fit(bool sizes_fit);

// An operator with one float output.
class Operator : public CustomOp {
 public:
  using Kernel = std::function<void(const Call&)>;
  using Factory = std::function<Kernel(const Attributes&)>;

  Operator(const Runtime& runtime, const char* name, std::vector<int> input_types,
           size_t required_inputs, Factory factory);

 private:
  static const Operator& of(const CustomOp* op) { return *static_cast<const Operator*>(op); }

  const Runtime& runtime_;
  const char* name_;
  std::vector<int> input_types_;
  size_t required_inputs_;
  Factory factory_;
};

}  // namespace ec::ort
