// All that the rest of the core asks of ONNX Runtime. A build without it links absent.cpp, and no
// other file of this folder.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/model/backend.h"
#include "engine/model/table.h"

namespace ec::onnx {

// Names are in lower case.
bool is_device_name(const std::string& name);

// Empty if some provider's plug-in is installed. It loads nothing.
std::string why_there_is_only_the_cpu(const ExecutorOptions& options);

// Loads the library. If there is none, that is an Error only where the options name it.
bool is_present(const ExecutorOptions& options);

// On the device that the options ask for. The bundle must outlive it.
std::unique_ptr<Executor> open_executor(const Bundle& bundle, const Kernels& kernels,
                                        const ExecutorOptions& options, const Tokenizer& tokenizer,
                                        const VocabularyTable& table);

}  // namespace ec::onnx
