// Fails to compile where onnx/ort_api.h disagrees with ONNX Runtime's own header.
#include <onnxruntime_c_api.h>

#include <type_traits>

#include "engine/onnx/ort_api.h"

namespace {

namespace ours = ec::ort;

template <class Function>
struct Passing;

// Ours use int for an enumeration and void* for unused hooks, so only how values travel is
// compared.
template <class Value>
using Travels = std::conditional_t<std::is_pointer_v<Value>, void*,
                                   std::conditional_t<std::is_enum_v<Value>, int, Value>>;

template <class Result, class... Parameters, bool kNoexcept>
struct Passing<Result (*)(Parameters...) noexcept(kNoexcept)> {
  using Type = Travels<Result>(Travels<Parameters>...);
};

template <class A, class B>
constexpr bool kPassAlike = std::is_same_v<typename Passing<A>::Type, typename Passing<B>::Type>;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EC_CHECK_FUNCTION(name, place, ...)                       \
  static_assert(offsetof(OrtApi, name) == place * sizeof(void*)); \
  static_assert(kPassAlike<decltype(OrtApi::name), decltype(ours::Api::name)>);
EC_ORT_FUNCTIONS(EC_CHECK_FUNCTION)

#define EC_CHECK_MEMBER(Theirs, Ours, name)                      \
  static_assert(offsetof(Theirs, name) == offsetof(Ours, name)); \
  static_assert(kPassAlike<decltype(Theirs::name), decltype(Ours::name)>)
// NOLINTEND(bugprone-macro-parentheses)

EC_CHECK_MEMBER(OrtApiBase, ours::ApiBase, GetApi);
EC_CHECK_MEMBER(OrtApiBase, ours::ApiBase, GetVersionString);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetName);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetExecutionProviderType);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetInputType);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetInputTypeCount);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetOutputType);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetOutputTypeCount);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, KernelDestroy);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetInputCharacteristic);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetOutputCharacteristic);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, GetInputMemoryType);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, CreateKernelV2);
EC_CHECK_MEMBER(OrtCustomOp, ours::CustomOp, KernelComputeV2);

static_assert(ours::kApiVersion <= ORT_API_VERSION);
static_assert(ours::kFloat == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT);
static_assert(ours::kInt8 == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8);
static_assert(ours::kInt32 == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32);
static_assert(ours::kInt64 == ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64);
static_assert(ours::kHalf == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT16);
static_assert(ours::kCpu == OrtHardwareDeviceType_CPU);
static_assert(ours::kCpu == OrtMemoryInfoDeviceType_CPU);
static_assert(ours::kGpu == OrtHardwareDeviceType_GPU);
static_assert(ours::kNpu == OrtHardwareDeviceType_NPU);
static_assert(ours::kLogFatal == ORT_LOGGING_LEVEL_FATAL);
static_assert(ours::kFailure == ORT_FAIL);
static_assert(ours::kDeviceAllocator == OrtDeviceAllocator);
static_assert(ours::kDefaultMemory == OrtMemTypeDefault);
static_assert(ours::kRequired == INPUT_OUTPUT_REQUIRED);
static_assert(ours::kOptional == INPUT_OUTPUT_OPTIONAL);
static_assert(ours::kNoOptimisation == ORT_DISABLE_ALL);
static_assert(ours::kAllOptimisations == ORT_ENABLE_ALL);

}  // namespace
