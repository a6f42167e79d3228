#include "engine/onnx/discovery.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/text/normalise.h"
#include "engine/model/builtin.h"
#include "engine/onnx/chain_backend.h"
#include "engine/onnx/onnx.h"
#include "engine/onnx/plugins.h"
#include "engine/onnx/tree_backend.h"

namespace ec {
namespace {

std::filesystem::path library_of(const ExecutorOptions& options) {
  if (!options.library.empty()) return options.library;
  const std::filesystem::path name = library_file("onnxruntime"), beside = own_folder() / name;
  std::error_code unreadable;
  return exists(beside, unreadable) ? beside : name;
}

// Where plug-ins may be. The last is ONNX Runtime's own.
std::vector<std::filesystem::path> folders_of(const ExecutorOptions& options) {
  std::vector<std::filesystem::path> folders = options.plugin_folders;
  folders.push_back(library_of(options).parent_path());
  return folders;
}

bool may_mean(const std::string& name, const Provider& provider) {
  if (name == "gpu" || name == "npu") return provider.kind.empty() || provider.kind == name;
  return name == "auto" || name == provider.name ||
         std::string_view(fold_case(provider.ort_name)) == name;
}

Opened open_on(const ort::Target& target, const Bundle& bundle, const Kernels& kernels,
               const ExecutorOptions& options) {
  const auto open = [&](bool is_half) {
    auto backend = std::make_unique<ChainBackend>(runtime_of(options), bundle, kernels,
                                                  options.threads, &target, is_half);
    warm_up(*backend, bundle);
    Placement placement = backend->placement();
    return Opened{std::move(backend), std::move(placement)};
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
                       const ExecutorOptions& options) {
  const ort::Runtime& runtime = runtime_of(options);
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
          open,
          finding.is_absent};
}

}  // namespace

const ort::Runtime& runtime_of(const ExecutorOptions& options) {
  return ort::Runtime::load(library_of(options));
}

std::vector<Finding> find_named(const std::string& name, const ExecutorOptions& options) {
  const std::vector<std::filesystem::path> folders = folders_of(options);
  std::vector<Finding> findings;
  for (const Provider& provider : providers()) {
    if (!may_mean(name, provider)) continue;
    const std::vector<Finding> found = find_devices(runtime_of(options), provider, folders);
    findings.insert(findings.end(), found.begin(), found.end());
  }
  return findings;
}

std::unique_ptr<Backend> open_cpu_backend(const Bundle& bundle, const Kernels& kernels,
                                          const ExecutorOptions& options) {
  if (is_builtin_for_cpu(bundle, options))
    return open_builtin(bundle, kernels, options.threads, "");
  const ort::Runtime& runtime = runtime_of(options);
  try {
    std::unique_ptr<Backend> backend;
    if (options.standard_operators || bundle.manifest().layout == Layout::kPortable) {
      backend = std::make_unique<ChainBackend>(runtime, bundle, kernels, options.threads);
    } else {
      backend = std::make_unique<TreeBackend>(runtime, bundle, kernels, options.threads);
    }
    warm_up(*backend, bundle);
    return backend;
  } catch (const ort::Failure& failure) {
    ort::throw_if_out_of_memory(failure.what());
    bundle.reject("The graph", std::string("does not run (") + failure.what() + ")");
  }
}

std::vector<std::string> plugin_packages() {
  std::vector<std::string> packages;
  for (const Provider& provider : providers()) {
    if (!provider.package.empty()) packages.emplace_back(provider.package);
  }
  return packages;
}

Selector make_selector(const Bundle& bundle, const Kernels& kernels, const ExecutorOptions& options,
                       Probe probe) {
  const auto find = [&bundle, &kernels, options](const std::string& name) {
    std::vector<Candidate> candidates;
    for (const Finding& finding : find_named(name, options)) {
      candidates.push_back(candidate_of(finding, bundle, kernels, options));
    }
    return candidates;
  };
  return Selector({
      .open_cpu = [&bundle, &kernels,
                   options] { return open_cpu_backend(bundle, kernels, options); },
      .find = find,
      .probe = std::move(probe),
      .cache = TrialCache(options.trial_cache),
      .now = steady_milliseconds,
      .cpu_provider = is_builtin_for_cpu(bundle, options) ? kBuiltin : ort::kCpuProvider,
  });
}

bool onnx::is_device_name(const std::string& name) {
  return name == "cpu" || std::ranges::any_of(providers(), [&](const Provider& provider) {
           return may_mean(name, provider);
         });
}

std::string onnx::why_there_is_only_the_cpu(const ExecutorOptions& options) {
  const std::vector<std::filesystem::path> folders = folders_of(options);
  std::string absent, refused;
  for (const Provider& provider : providers()) {
    const bool can_run = provider.refusal.empty();
    if (can_run && !find_file(library_file(provider.library), folders).empty()) return "";
    std::string& names = can_run ? absent : refused;
    names.append(names.empty() ? "" : ", ").append(provider.name);
  }
  return "there is no other device. Not installed: " + absent + ". Can run no bundle: " + refused;
}

bool onnx::is_present(const ExecutorOptions& options) {
  try {
    runtime_of(options);
    return true;
  } catch (const Error&) {
    if (!options.library.empty()) throw;
    return false;
  }
}

std::unique_ptr<Executor> onnx::open_executor(const Bundle& bundle, const Kernels& kernels,
                                              const ExecutorOptions& options,
                                              const Tokenizer& tokenizer,
                                              const VocabularyTable& table) {
  return make_selector(bundle, kernels, options, make_probe(bundle, tokenizer, table))
      .open(options.device);
}

}  // namespace ec
