// Chooses between the built-in executor and ONNX Runtime.
#pragma once

#include <memory>
#include <string>

#include "engine/model/backend.h"
#include "engine/model/table.h"

namespace ec {

// Empty if it can, and then its library is loaded.
std::string why_onnx_runtime_cannot_run(const Bundle& bundle, const ExecutorOptions& options);

// Loading ONNX Runtime disturbs a host that has its own, so it is loaded only where the bundle, the
// device or the options need it. The bundle must outlive the executor.
std::unique_ptr<Executor> open_executor(const Bundle& bundle, const Kernels& kernels,
                                        const ExecutorOptions& options, const Tokenizer& tokenizer,
                                        const VocabularyTable& table);

}  // namespace ec
