#include "onnx/discovery.h"

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "onnx/chain_backend.h"
#include "onnx/providers.h"
#include "text/normalise.h"

namespace ec {
namespace {

bool may_mean(const std::string& name, const Provider& provider) {
  if (name == "gpu" || name == "npu") return provider.kind.empty() || provider.kind == name;
  return name == "auto" || name == provider.name ||
         std::string_view(fold_case(provider.ort_name)) == name;
}

Opened open_on(const ort::Target& target, const Bundle& bundle, const Kernels& kernels,
               const BackendOptions& options) {
  const auto open = [&](bool is_half) {
    auto backend = std::make_unique<ChainBackend>(ort::Runtime::load(options.library), bundle,
                                                  kernels, options.threads, &target, is_half);
    warm_up(*backend, bundle);
    const ort::Placement placement = backend->placement();
    return Opened{std::move(backend), placement.on_target + placement.on_cpu, placement.on_cpu};
  };
  if (bundle.manifest().half_graph.empty()) return open(false);
  // CUDA's attention exists only in 16 bits, and some other GPUs have no such numbers.
  try {
    return open(true);
  } catch (const ort::Failure&) {
    return open(false);
  }
}

Candidate candidate_of(const Finding& finding, const Bundle& bundle, const Kernels& kernels,
                       const BackendOptions& options) {
  const ort::Runtime& runtime = ort::Runtime::load(options.library);
  const Provider& provider = *finding.provider;
  const Layout layout = bundle.manifest().layout;
  std::string obstacle = finding.obstacle;
  if (obstacle.empty() && provider.layout.value_or(layout) != layout) {
    obstacle = std::string("it takes the other layout. Export the bundle with --layout ") +
               (layout == Layout::kFused ? "portable" : "fused");
  }
  const auto open = [&bundle, &kernels, options, target = finding.target] {
    return open_on(target, bundle, kernels, options);
  };
  std::string identity;
  for (const std::string& part :
       {bundle.manifest().checksum, std::string(runtime.version()), std::string(kernels.name),
        std::to_string(options.threads), std::to_string(std::thread::hardware_concurrency()),
        std::string(options.standard_operators ? "standard" : "custom"), std::string(provider.name),
        finding.identity}) {
    identity.append(part).append("\n");
  }
  return {std::string(provider.name),
          std::string(provider.ort_name),
          finding.kind,
          finding.is_emulated,
          std::move(obstacle),
          std::move(identity),
          open};
}

double steady_milliseconds() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace

bool is_device_name(const std::string& name) {
  return name == "cpu" || std::ranges::any_of(providers(), [&](const Provider& provider) {
           return may_mean(name, provider);
         });
}

std::vector<std::string> plugin_packages() {
  std::vector<std::string> packages;
  for (const Provider& provider : providers()) {
    if (!provider.package.empty()) packages.emplace_back(provider.package);
  }
  return packages;
}

Selector make_selector(const Bundle& bundle, const Kernels& kernels, const BackendOptions& backend,
                       const DeviceOptions& device, Probe probe) {
  std::vector<std::filesystem::path> folders = device.plugin_folders;
  folders.push_back(backend.library.parent_path());
  const auto find = [&bundle, &kernels, backend, folders](const std::string& name) {
    const ort::Runtime& runtime = ort::Runtime::load(backend.library);
    std::vector<Candidate> candidates;
    for (const Provider& provider : providers()) {
      if (!may_mean(name, provider)) continue;
      for (const Finding& finding : find_devices(runtime, provider, folders)) {
        candidates.push_back(candidate_of(finding, bundle, kernels, backend));
      }
    }
    return candidates;
  };
  return Selector({
      .open_cpu = [&bundle, &kernels,
                   backend] { return open_cpu_backend(bundle, kernels, backend); },
      .find = find,
      .probe = std::move(probe),
      .cache = TrialCache(device.cache),
      .now = steady_milliseconds,
  });
}

}  // namespace ec
