#include <stdexcept>

#include "engine/onnx/onnx.h"

namespace ec::onnx {

bool is_device_name(const std::string& name) {
  return name == "auto" || name == "cpu" || name == "gpu" || name == "npu";
}

std::string why_there_is_only_the_cpu(const ExecutorOptions&) {
  return "ONNX Runtime is not present";
}

bool is_present(const ExecutorOptions&) { return false; }

std::unique_ptr<Executor> open_executor(const Bundle&, const Kernels&, const ExecutorOptions&,
                                        const Tokenizer&, const VocabularyTable&) {
  throw std::logic_error("this library has no ONNX Runtime");
}

}  // namespace ec::onnx
