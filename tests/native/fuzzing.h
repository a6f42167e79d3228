#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace ec {

void fuzz(std::string_view input);

inline void require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace ec

// NOLINTNEXTLINE(misc-definitions-in-headers): each fuzzer is one file.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  ec::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
