// A provider takes the nodes that it knows, and silently leaves the rest to the CPU. This tells how
// much of the real work it took.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "engine/onnx/ort.h"

namespace ec {

struct Placement {
  // The nodes that touch a weight, and the products of attention. One whose weight the CPU prepares
  // at every pass counts as the CPU's, wherever it runs.
  size_t heavy = 0;
  size_t heavy_on_cpu = 0;
  std::map<std::string, size_t> cpu_operators = {};  // of all the CPU's nodes, how many of each
};

// `model` is the ONNX file that the nodes came from. Its weights are the tensors that it keeps in
// another file. Throws std::runtime_error if it is malformed.
Placement place(std::string_view model, std::span<const ort::Node> nodes);

}  // namespace ec
