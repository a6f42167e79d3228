#include "onnx/providers.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <mutex>
#include <system_error>

#include "base/platform.h"

namespace ec {
namespace {

namespace fs = std::filesystem;

fs::path find_library(const Provider& provider, std::span<const fs::path> folders) {
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    fs::path file = folder / library_file(provider.library);
    if (!provider.library.empty() && fs::is_regular_file(file, ignored)) return file;
  }
  return {};
}

std::vector<const OrtEpDevice*> devices_of(const ort::Runtime& runtime, const Provider& provider) {
  const OrtEpDevice* const* all = nullptr;
  size_t count = 0;
  runtime.check(runtime.GetEpDevices(runtime.environment(), &all, &count));
  std::vector<const OrtEpDevice*> own;
  for (const OrtEpDevice* device : std::span(all, count)) {
    if (runtime.EpDevice_EpName(device) == provider.ort_name) own.push_back(device);
  }
  return own;
}

bool is_built_in(const ort::Runtime& runtime, const Provider& provider) {
  char** names = nullptr;
  int count = 0;
  runtime.check(runtime.GetAvailableProviders(&names, &count));
  const bool is_there = std::find(names, names + count, provider.ort_name) != names + count;
  runtime.check(runtime.ReleaseAvailableProviders(names, count));
  return is_there;
}

// Once for the process. Returns why it failed, if it did.
std::string load_plugin(const ort::Runtime& runtime, const Provider& provider,
                        const fs::path& library) {
  static std::map<const Provider*, std::string> outcomes;
  const auto [outcome, is_new] = outcomes.try_emplace(&provider);
  if (!is_new) return outcome->second;
  try {
    // Some plug-ins take their provider's name from the registration.
    runtime.check(runtime.RegisterExecutionProviderLibrary(
        runtime.environment(), std::string(provider.ort_name).c_str(), library.c_str()));
  } catch (const ort::Failure& failure) {
    outcome->second = std::string("its plug-in does not load (") + failure.what() +
                      "). Install the device's driver and libraries";
  }
  return outcome->second;
}

Finding finding_of(const ort::Runtime& runtime, const Provider& provider, const fs::path& library,
                   const OrtEpDevice* device) {
  std::error_code ignored;
  Finding finding{
      .provider = &provider,
      .kind = std::string(provider.kind),
      .is_emulated = false,
      .obstacle = {},
      .identity = printable(library) + " " + std::to_string(fs::file_size(library, ignored)),
      .target = {std::string(provider.ort_name), device, provider.options}};
  for (auto& [key, value] : finding.target.options) {
    if (!value.starts_with('@')) continue;
    value = printable(library.parent_path() / library_file(value.substr(1)));
  }
  if (device == nullptr) return finding;
  const OrtHardwareDevice* hardware = runtime.EpDevice_Device(device);
  const int type = runtime.HardwareDevice_Type(hardware);
  const std::string kind = type == ort::kGpu ? "gpu" : type == ort::kNpu ? "npu" : "cpu";
  if (provider.kind.empty()) finding.kind = kind;
  finding.is_emulated = kind != finding.kind;
  if (finding.is_emulated) {
    std::ranges::copy(provider.emulator_options, std::back_inserter(finding.target.options));
  }
  finding.identity += " " + kind + " " + std::to_string(runtime.HardwareDevice_VendorId(hardware)) +
                      ":" + std::to_string(runtime.HardwareDevice_DeviceId(hardware));
  return finding;
}

}  // namespace

std::span<const Provider> providers() {
  // clang-format off
  static const std::vector<Provider> table = {
      {"cuda", "CUDAExecutionProvider", "gpu", "onnxruntime_providers_cuda", "", std::nullopt,
       "Replace the onnxruntime package with onnxruntime-gpu",
       {{"arena_extend_strategy", "kSameAsRequested"}, {"use_tf32", "0"}}},
      {"directml", "DmlExecutionProvider", "gpu", "", "", std::nullopt,
       "On Windows, replace the onnxruntime package with onnxruntime-directml", {}},
      {"coreml", "CoreMLExecutionProvider", "npu", "", "", Layout::kPortable,
       "It is part of onnxruntime on macOS only",
       {{"ModelFormat", "MLProgram"}, {"MLComputeUnits", "CPUAndNeuralEngine"},
        {"RequireStaticInputShapes", "1"}}},
      {"webgpu", "WebGpuExecutionProvider", "gpu", "onnxruntime_providers_webgpu",
       "onnxruntime_ep_webgpu", Layout::kFused, "Run: pip install 'edge-compose[webgpu]'", {}},
      {"openvino", "OpenVINOExecutionProvider", "", "onnxruntime_providers_openvino_plugin",
       "onnxruntime_ep_openvino", std::nullopt, "Run: pip install 'edge-compose[openvino]'", {}},
      {"qnn", "QNNExecutionProvider", "npu", "onnxruntime_providers_qnn", "onnxruntime_qnn",
       Layout::kPortable, "Run: pip install 'edge-compose[qnn]'",
       {{"backend_path", "@QnnHtp"}},
       // A Snapdragon X Elite. The emulator's default chip has no 16-bit floats.
       {{"soc_model", "60"}, {"enable_htp_fp16_precision", "1"}}},
  };
  // clang-format on
  return table;
}

std::vector<Finding> find_devices(const ort::Runtime& runtime, const Provider& provider,
                                  std::span<const fs::path> folders) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const fs::path library = find_library(provider, folders);
  std::string obstacle;
  if (!library.empty() && devices_of(runtime, provider).empty()) {
    obstacle = load_plugin(runtime, provider, library);
  }
  std::vector<Finding> findings;
  for (const OrtEpDevice* device : devices_of(runtime, provider)) {
    Finding finding = finding_of(runtime, provider, library, device);
    // The options are for the provider's own kind: QNN also lists a GPU.
    const bool is_on_cpu =
        runtime.HardwareDevice_Type(runtime.EpDevice_Device(device)) == ort::kCpu;
    if (is_on_cpu || !finding.is_emulated) findings.push_back(std::move(finding));
  }
  std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
    return finding.is_emulated || finding.kind == "cpu";
  });
  if (!findings.empty()) return findings;

  Finding finding = finding_of(runtime, provider, library, nullptr);
  if (!obstacle.empty()) {
    finding.obstacle = obstacle;
  } else if (!library.empty()) {
    finding.obstacle = "it finds no device. Install the device's driver";
  } else if (!is_built_in(runtime, provider)) {
    finding.obstacle = "it is not installed. " + std::string(provider.remedy);
  }
  return {finding};
}

}  // namespace ec
