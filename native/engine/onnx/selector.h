// Decides which device runs the model. It knows devices only as candidates that it can open.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "engine/onnx/engine.h"
#include "engine/onnx/ort.h"
#include "engine/onnx/probe.h"
#include "engine/onnx/trial_cache.h"

namespace ec {

struct Opened {
  std::unique_ptr<Backend> backend;
  Placement placement;
};

struct Candidate {
  std::string name;
  std::string provider;
  std::string kind;  // empty if it could be any
  bool is_emulated = false;
  std::string obstacle;  // why it cannot even be tried
  std::string identity;  // of the bundle, the runtime and the hardware
  std::function<Opened()> open;
  bool is_absent = false;  // the obstacle is that it is not installed
};

struct DeviceVerdict {
  std::string name;
  Device device;
  bool is_chosen = false;
  Measures measures;
};

class Selector {
 public:
  // Of Probe::error. Rounding to 8 or 16 bits stays well below it, and a broken kernel gives
  // about 1.
  static constexpr double kMostError = 0.3;
  // The share of the CPU's time that a device must stay under: a smaller lead may be noise.
  static constexpr double kLead = 0.9;

  struct Parts {
    OpenBackend open_cpu;
    // The candidates that a name may mean. Only their plug-ins are loaded.
    std::function<std::vector<Candidate>(const std::string& name)> find;
    Probe probe;
    TrialCache cache;
    Milliseconds now;
    std::string_view cpu_provider = ort::kCpuProvider;  // of `open_cpu`
  };

  explicit Selector(Parts parts) : parts_(std::move(parts)) {}

  // "auto" gives the fastest sound device. Any other name gives that device, or an Error.
  std::unique_ptr<Engine> open(const std::string& name) const;
  // Tries anew every device that the name may mean. The CPU comes first.
  std::vector<DeviceVerdict> survey(const std::string& name = "auto") const;

 private:
  Device cpu_device(std::string reason) const;
  std::unique_ptr<Engine> open_fastest() const;
  std::unique_ptr<Engine> open_named(const std::string& name) const;
  // None if the device is not sound. Either way `trial` says what was found.
  Opened open_checked(const Candidate& candidate, Backend& cpu, Trial& trial) const;
  Trial try_out(const Candidate& candidate, Backend& cpu) const;
  std::unique_ptr<Engine> engine(std::unique_ptr<Backend> backend, Device device,
                                 OpenBackend spare = {}) const;

  Parts parts_;
};

}  // namespace ec
