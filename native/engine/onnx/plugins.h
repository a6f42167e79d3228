// Loading a provider's plug-in, and the libraries that it needs.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "engine/onnx/providers.h"

namespace ec {

// In the first folder that has it. Empty if none does.
std::filesystem::path find_file(std::string_view name,
                                std::span<const std::filesystem::path> folders);

// Once for the process, and by one thread at a time. Returns why it failed, if it did.
std::string load_plugin(const ort::Runtime& runtime, const Provider& provider,
                        const std::filesystem::path& library,
                        std::span<const std::filesystem::path> folders);

}  // namespace ec
