#pragma once

#include "search/model.h"

namespace ec {

inline ModelOptions tiny_options() {
  ModelOptions options;
  options.bundle = EC_FIXTURE;
  options.backend.library = EC_ORT_LIBRARY;
  return options;
}

}  // namespace ec
