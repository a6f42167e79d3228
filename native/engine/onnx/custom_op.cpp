#include "engine/onnx/custom_op.h"

#include <array>
#include <utility>

namespace ec::ort {
namespace {

struct BoundKernel {
  const Runtime& runtime;
  Operator::Kernel compute;
};

// No exception may cross the C API.
template <class Work>
OrtStatus* as_status(const Runtime& runtime, const Work& work) noexcept {
  try {
    work();
    return nullptr;
  } catch (const std::exception& error) {
    return runtime.CreateStatus(kFailure, error.what());
  }
}

}  // namespace

void require_fit(bool sizes_fit) {
  if (!sizes_fit) throw Failure("a node does not fit the manifest's shape");
}

size_t Attributes::below(const char* name, size_t limit) const {
  int64_t value = 0;
  runtime_.check(runtime_.KernelInfoGetAttribute_int64(info_, name, &value));
  require_fit(value >= 0 && static_cast<size_t>(value) < limit);
  return static_cast<size_t>(value);
}

float Attributes::number(const char* name) const {
  float value = 0;
  runtime_.check(runtime_.KernelInfoGetAttribute_float(info_, name, &value));
  return value;
}

size_t Call::input_count() const {
  size_t count = 0;
  runtime_.check(runtime_.KernelContext_GetInputCount(context_, &count));
  return count;
}

const void* Call::input_data(size_t index, size_t& bytes) const {
  const OrtValue* value = nullptr;
  runtime_.check(runtime_.KernelContext_GetInput(context_, index, &value));
  require_fit(value != nullptr);
  runtime_.check(runtime_.GetTensorSizeInBytes(value, &bytes));
  require_fit(bytes > 0);
  void* data = nullptr;
  runtime_.check(runtime_.GetTensorMutableData(const_cast<OrtValue*>(value), &data));
  return data;
}

std::span<float> Call::output(size_t rows, size_t columns) const {
  const std::array shape = {static_cast<int64_t>(rows), static_cast<int64_t>(columns)};
  OrtValue* value = nullptr;
  runtime_.check(runtime_.KernelContext_GetOutput(context_, 0, shape.data(), shape.size(), &value));
  require_fit(value != nullptr);
  void* data = nullptr;
  runtime_.check(runtime_.GetTensorMutableData(value, &data));
  return {static_cast<float*>(data), rows * columns};
}

Operator::Operator(const Runtime& runtime, const char* name, std::vector<int> input_types,
                   size_t required_inputs, Factory factory)
    : runtime_(runtime),
      name_(name),
      input_types_(std::move(input_types)),
      required_inputs_(required_inputs),
      factory_(std::move(factory)) {
  GetName = [](const CustomOp* op) { return of(op).name_; };
  GetExecutionProviderType = [](const CustomOp*) { return "CPUExecutionProvider"; };
  GetInputType = [](const CustomOp* op, size_t index) { return of(op).input_types_[index]; };
  GetInputTypeCount = [](const CustomOp* op) { return of(op).input_types_.size(); };
  GetOutputType = [](const CustomOp*, size_t) { return kFloat; };
  GetOutputTypeCount = [](const CustomOp*) { return size_t{1}; };
  GetInputCharacteristic = [](const CustomOp* op, size_t index) {
    return index < of(op).required_inputs_ ? kRequired : kOptional;
  };
  GetOutputCharacteristic = [](const CustomOp*, size_t) { return kRequired; };
  GetInputMemoryType = [](const CustomOp*, size_t) { return kDefaultMemory; };
  CreateKernelV2 = [](const CustomOp* op, const OrtApi*, const OrtKernelInfo* info, void** kernel) {
    const Operator& self = of(op);
    return as_status(self.runtime_, [&] {
      *kernel = new BoundKernel{self.runtime_, self.factory_({self.runtime_, info})};
    });
  };
  KernelComputeV2 = [](void* kernel, OrtKernelContext* context) {
    const auto& bound = *static_cast<const BoundKernel*>(kernel);
    return as_status(bound.runtime, [&] { bound.compute({bound.runtime, context}); });
  };
  KernelDestroy = [](void* kernel) { delete static_cast<BoundKernel*>(kernel); };
}

}  // namespace ec::ort
