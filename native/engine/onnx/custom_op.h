// The plumbing between ONNX Runtime and an operator written as a C++ function.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/threads.h"
#include "engine/onnx/ort.h"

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
  std::span<const float> floats(size_t index) const { return input<float>(index); }
  std::span<const int8_t> bytes(size_t index) const { return input<int8_t>(index); }
  std::span<float> output(size_t rows, size_t columns) const;

 private:
  friend class SessionThreads;
  // ONNX Runtime checked the types when it loaded the graph.
  template <class T>
  std::span<const T> input(size_t index) const {
    size_t bytes = 0;
    const void* data = input_data(index, bytes);
    return {static_cast<const T*>(data), bytes / sizeof(T)};
  }
  const void* input_data(size_t index, size_t& bytes) const;

  const Runtime& runtime_;
  OrtKernelContext* context_;
};

class SessionThreads final : public Threads {
 public:
  SessionThreads(const Call& call, size_t count) : Threads(count), call_(call) {}

 private:
  void run(Task task, void* data) override {
    const Runtime& runtime = call_.runtime_;
    runtime.check(runtime.KernelContext_ParallelFor(call_.context_, task, count(), 0, data));
  }

  const Call& call_;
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
