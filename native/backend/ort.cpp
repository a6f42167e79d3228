#include "backend/ort.h"

#include <cstring>
#include <string>

#include "base/error.h"
#include "base/platform.h"

namespace ec::ort {
namespace {

const OrtApi* open_api(const std::filesystem::path& library) {
  // Read when the library loads; the API's own switch comes too late.
  set_environment("ORT_DISABLE_TELEMETRY", "1");
  const ApiBase* base = nullptr;
  try {
    base = reinterpret_cast<const ApiBase* (*)()>(load_symbol(library, "OrtGetApiBase"))();
  } catch (const std::runtime_error& error) {
    throw Error(ErrorKind::kDevice, "Cannot load ONNX Runtime from " + printable(library) + " (" +
                                        error.what() + "). Install onnxruntime again.");
  }
  const OrtApi* api = base->GetApi(kApiVersion);
  if (api == nullptr) {
    throw Error(ErrorKind::kDevice, std::string("ONNX Runtime ") + base->GetVersionString() +
                                        " is too old. Install 1." + std::to_string(kApiVersion) +
                                        " or later.");
  }
  return api;
}

}  // namespace

const Runtime& Runtime::load(const std::filesystem::path& library) {
  static const Runtime runtime(library);
  return runtime;
}

Runtime::Runtime(const std::filesystem::path& library) {
  const auto* table = reinterpret_cast<void* const*>(open_api(library));
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EC_READ(name, place, ...) name = reinterpret_cast<decltype(name)>(table[place]);
  EC_ORT_FUNCTIONS(EC_READ)
#undef EC_READ
  const Logger discard = [](void*, int, const char*, const char*, const char*, const char*) {};
  check(CreateEnvWithCustomLogger(discard, nullptr, kLogFatal, "edge_compose", &environment_));
  check(DisableTelemetryEvents(environment_));
  check(CreateCpuMemoryInfo(kDeviceAllocator, kDefaultMemory, &memory_));
}

void Runtime::check(OrtStatus* status) const {
  const Owned<OrtStatus> owned(status, ReleaseStatus);
  if (owned) throw Failure(GetErrorMessage(status));
}

Owned<OrtValue> Runtime::wrap(const void* data, size_t size, const std::vector<int64_t>& shape,
                              int type) const {
  OrtValue* value = nullptr;
  check(CreateTensorWithDataAsOrtValue(memory_, const_cast<void*>(data), size, shape.data(),
                                       shape.size(), type, &value));
  return {value, ReleaseValue};
}

Owned<OrtValue> Runtime::tensor(std::span<const float> data,
                                const std::vector<int64_t>& shape) const {
  return wrap(data.data(), data.size_bytes(), shape, kFloat);
}

Owned<OrtValue> Runtime::tensor(const int32_t& value) const {
  return wrap(&value, sizeof(value), {1}, kInt32);
}

Session::Session(const Runtime& runtime, const std::filesystem::path& graph, size_t threads,
                 std::span<const CustomOp* const> operators)
    : runtime_(runtime),
      domain_(nullptr, runtime.ReleaseCustomOpDomain),
      session_(nullptr, runtime.ReleaseSession) {
  OrtSessionOptions* options = nullptr;
  runtime.check(runtime.CreateSessionOptions(&options));
  const Owned<OrtSessionOptions> owned_options(options, runtime.ReleaseSessionOptions);
  runtime.check(runtime.SetSessionLogSeverityLevel(options, kLogFatal));
  runtime.check(runtime.SetIntraOpNumThreads(options, static_cast<int>(threads)));
  // Otherwise worker threads spin for 50 ms after every pass.
  runtime.check(runtime.AddSessionConfigEntry(options, "session.force_spinning_stop", "1"));
  // It would keep a plan and a block of memory for every number of rows.
  runtime.check(runtime.DisableMemPattern(options));
  runtime.check(runtime.SetSessionGraphOptimizationLevel(
      options, operators.empty() ? kAllOptimisations : kNoOptimisation));
  if (!operators.empty()) {
    OrtCustomOpDomain* domain = nullptr;
    runtime.check(runtime.CreateCustomOpDomain("edge_compose", &domain));
    domain_.reset(domain);
    for (const CustomOp* op : operators) runtime.check(runtime.CustomOpDomain_Add(domain, op));
    runtime.check(runtime.AddCustomOpDomain(options, domain));
  }
  OrtSession* session = nullptr;
  runtime.check(runtime.CreateSession(runtime.environment(), graph.c_str(), options, &session));
  session_.reset(session);
}

void Session::run(std::span<const Binding> inputs, std::span<const Binding> outputs) const {
  std::vector<const char*> names;
  std::vector<OrtValue*> values;
  for (const auto bindings : {inputs, outputs}) {
    for (const Binding& binding : bindings) {
      names.push_back(binding.name);
      values.push_back(binding.value);
    }
  }
  const size_t count = inputs.size();
  runtime_.check(runtime_.Run(session_.get(), nullptr, names.data(), values.data(), count,
                              names.data() + count, outputs.size(), values.data() + count));
}

}  // namespace ec::ort
