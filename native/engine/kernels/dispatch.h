#pragma once

#include <vector>

#include "engine/kernels/kernels.h"

namespace ec {

// The sets that this processor can run: the scalar reference first, the fastest last.
std::vector<const Kernels*> available_kernels();

}  // namespace ec
