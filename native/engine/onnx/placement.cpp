#include "engine/onnx/placement.h"

#include <cstdint>
#include <set>
#include <stdexcept>
#include <vector>

namespace ec {
namespace {

// ONNX Runtime names each node that it places, but not its inputs. Those are read from the file, a
// protocol buffer with these fields in onnx.proto.
constexpr uint64_t kModelGraph = 7, kGraphNode = 1, kGraphInitializer = 5;
constexpr uint64_t kNodeInput = 1, kNodeOutput = 2, kNodeName = 3;
constexpr uint64_t kTensorName = 8, kTensorExternalData = 13;

using Texts = std::vector<std::string_view>;

std::string_view take(std::string_view& rest, uint64_t size) {
  if (size > rest.size()) throw std::runtime_error("its graph is cut short");
  const std::string_view taken = rest.substr(0, static_cast<size_t>(size));
  rest.remove_prefix(taken.size());
  return taken;
}

uint64_t take_varint(std::string_view& rest) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const auto byte = static_cast<uint8_t>(take(rest, 1)[0]);
    value |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return value;
  }
  throw std::runtime_error("its graph has an endless number");
}

// The strings or messages with this field number.
Texts fields(std::string_view message, uint64_t number) {
  constexpr uint64_t kVarint = 0, kFixed64 = 1, kSized = 2;
  Texts found;
  while (!message.empty()) {
    const uint64_t tag = take_varint(message), encoding = tag & 7U;
    if (encoding == kVarint) {
      take_varint(message);
    } else if (encoding != kSized) {
      take(message, encoding == kFixed64 ? 8 : 4);
    } else if (const auto field = take(message, take_varint(message)); tag >> 3U == number) {
      found.push_back(field);
    }
  }
  return found;
}

std::string_view field(std::string_view message, uint64_t number) {
  const Texts found = fields(message, number);
  return found.empty() ? std::string_view() : found.back();
}

// A value that does not depend on the text.
struct Constant {
  bool is_weight;
  bool is_from_cpu;  // the CPU makes it of a weight, at every pass
};

// By name, the nodes that touch a weight, and whether the CPU works on that weight. The file lists
// each node after those that feed it. Nodes that were folded at load are not in `on_cpu`.
std::map<std::string_view, bool> weight_nodes(std::string_view graph,
                                              const std::set<std::string_view>& on_cpu) {
  std::map<std::string_view, Constant> constants = {{"", {false, false}}};  // an input left out
  for (const std::string_view tensor : fields(graph, kGraphInitializer)) {
    constants[field(tensor, kTensorName)] = {!fields(tensor, kTensorExternalData).empty(), false};
  }
  std::map<std::string_view, bool> nodes;
  for (const std::string_view node : fields(graph, kGraphNode)) {
    const std::string_view name = field(node, kNodeName);
    bool is_constant = true, is_weight = false, is_from_cpu = on_cpu.contains(name);
    for (const std::string_view input : fields(node, kNodeInput)) {
      const auto constant = constants.find(input);
      if (constant == constants.end()) {
        is_constant = false;
      } else if (constant->second.is_weight) {
        is_weight = true;
        is_from_cpu = is_from_cpu || constant->second.is_from_cpu;
      }
    }
    if (is_weight && !name.empty()) nodes[name] = is_from_cpu;
    if (!is_constant) continue;
    for (const std::string_view output : fields(node, kNodeOutput)) {
      constants.try_emplace(output, Constant{is_weight, is_from_cpu});
    }
  }
  return nodes;
}

// Also those that ONNX Runtime has made by fusing others, whose names are not in the file.
bool is_product(std::string_view type) {
  return type.find("MatMul") != type.npos || type.ends_with("Gemm") || type.ends_with("Attention");
}

}  // namespace

Placement place(std::string_view model, std::span<const ort::Node> nodes) {
  Placement placement;
  std::set<std::string_view> on_cpu;
  for (const ort::Node& node : nodes) {
    if (!node.is_on_cpu) continue;
    on_cpu.insert(node.name);
    ++placement.cpu_operators[node.type];
  }
  const auto touching = weight_nodes(field(model, kModelGraph), on_cpu);
  for (const ort::Node& node : nodes) {
    const auto found = touching.find(node.name);
    const bool touches = found != touching.end();
    if (!touches && !is_product(node.type)) continue;
    ++placement.heavy;
    if (node.is_on_cpu || (touches && found->second)) ++placement.heavy_on_cpu;
  }
  return placement;
}

}  // namespace ec
