// Runs a fused bundle from its manifest's description of the layers, with no ONNX Runtime.
#pragma once

#include <memory>
#include <string>

#include "engine/model/backend.h"

namespace ec {

constexpr const char* kBuiltin = "builtin";  // its name as a provider

// Whether it is what runs the bundle on the CPU, where both executors could.
inline bool is_builtin_for_cpu(const Bundle& bundle, const ExecutorOptions& options) {
  return bundle.manifest().decoder &&
         (options.kind == ExecutorKind::kBuiltin ||
          (options.kind == ExecutorKind::kAuto && !options.standard_operators));
}

// The bundle must outlive it. `reason` is the device's.
std::unique_ptr<Executor> open_builtin(const Bundle& bundle, const Kernels& kernels, size_t threads,
                                       std::string reason);

}  // namespace ec
