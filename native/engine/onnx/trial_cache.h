#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "engine/onnx/placement.h"

namespace ec {

struct Measures {
  std::optional<double> pass_ms;
  std::optional<double> error;  // see Probe::error
  Placement placement = {};     // of no nodes unless the device has opened the graph
};

struct Trial {
  Measures measures;
  double cpu_ms = 0;  // timed beside it
  std::string fault;  // empty if the device may be used
};

// One small file for each trial. A cache that cannot be read or written only costs a new trial.
class TrialCache {
 public:
  // With no folder, nothing is kept.
  explicit TrialCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  std::optional<Trial> find(const std::string& identity) const;
  void keep(const std::string& identity, const Trial& trial) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace ec
