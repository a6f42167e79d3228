// Offers this machine's providers to the selector.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "onnx/selector.h"

namespace ec {

struct DeviceOptions {
  std::string name = "auto";  // or "cpu", "gpu", "npu", or a provider's name in either form
  // Where plug-ins may be, besides the folder of ONNX Runtime's library.
  std::vector<std::filesystem::path> plugin_folders;
  std::filesystem::path cache;  // for the results of trials
};

// Names are in lower case.
bool is_device_name(const std::string& name);
std::vector<std::string> plugin_packages();

// The bundle must outlive the selector, and any engine that it opens.
Selector make_selector(const Bundle& bundle, const Kernels& kernels, const BackendOptions& backend,
                       const DeviceOptions& device, Probe probe);

}  // namespace ec
