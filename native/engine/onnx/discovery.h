// Offers this machine's providers to the selector.
#pragma once

#include <string>
#include <vector>

#include "engine/onnx/providers.h"
#include "engine/onnx/selector.h"

namespace ec {

std::vector<std::string> plugin_packages();

const ort::Runtime& runtime_of(const ExecutorOptions& options);
// The devices of every provider that a name may mean. Only their plug-ins are loaded.
std::vector<Finding> find_named(const std::string& name, const ExecutorOptions& options);

// The bundle must outlive what these return, and any engine that the selector opens.
std::unique_ptr<Backend> open_cpu_backend(const Bundle& bundle, const Kernels& kernels,
                                          const ExecutorOptions& options);
Selector make_selector(const Bundle& bundle, const Kernels& kernels, const ExecutorOptions& options,
                       Probe probe);

}  // namespace ec
