// Offers this machine's providers to the selector.
#pragma once

#include <string>
#include <vector>

#include "onnx/selector.h"

namespace ec {

std::vector<std::string> plugin_packages();

// The bundle must outlive what these return, and any engine that the selector opens.
std::unique_ptr<Backend> open_cpu_backend(const Bundle& bundle, const Kernels& kernels,
                                          const ExecutorOptions& options);
Selector make_selector(const Bundle& bundle, const Kernels& kernels, const ExecutorOptions& options,
                       Probe probe);

}  // namespace ec
