#pragma once

#include "judge/search/workspace.h"

namespace ec {

inline ModelOptions tiny_options() {
  ModelOptions options;
  options.bundle = std::filesystem::path(EC_FIXTURE);
  options.executor.library = EC_ORT_LIBRARY;
  return options;
}

}  // namespace ec
