// For fuzzers whose input is a list of edits to a sound file.
#pragma once

#include <fuzzer/FuzzedDataProvider.h>

#include <string>

#include "base/bytes.h"
#include "base/platform.h"
#include "scratch.h"

namespace ec {

inline std::string edited(const std::filesystem::path& path, FuzzedDataProvider& edits) {
  std::string bytes(MappedFile(path).bytes());
  for (int count = edits.ConsumeIntegralInRange(0, 6); count > 0; --count) {
    const auto at = edits.ConsumeIntegralInRange<size_t>(0, bytes.size());
    const std::string patch = edits.ConsumeRandomLengthString(8);
    bytes.replace(at, edits.ConsumeIntegralInRange(0, 15) == 1 ? bytes.size() : patch.size(),
                  patch);
  }
  return bytes;
}

}  // namespace ec
