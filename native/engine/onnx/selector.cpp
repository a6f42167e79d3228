#include "engine/onnx/selector.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"

namespace ec {
namespace {

// Kept while a device is being opened, so that a driver that kills the process does so only once.
const char* const kUnfinished = "its trial never ended. Run `edge-compose devices` to try again";

std::string rounded(double value) {
  const auto hundredths = std::llround(std::clamp(value, 0.0, 1e9) * 100);
  return std::to_string(hundredths / 100) + "." + std::to_string(100 + hundredths % 100).substr(1);
}

std::string timing(const Trial& trial) {
  return "a pass takes " + rounded(trial.measures.pass_ms.value_or(0)) + " ms, and " +
         rounded(trial.cpu_ms) + " ms on the CPU";
}

std::string placement(const Opened& opened) {
  const Placement& placed = opened.placement;
  return "it runs " + std::to_string(placed.heavy - placed.heavy_on_cpu) + " of " +
         std::to_string(placed.heavy) + " nodes that touch a weight or attend";
}

bool is_kind(const std::string& name) { return name == "gpu" || name == "npu"; }

// Why a candidate is not tried for this name.
std::string obstacle_of(const Candidate& candidate, const std::string& name) {
  const bool is_named = name != "auto" && !is_kind(name);
  if (!candidate.obstacle.empty() || !candidate.is_emulated || is_named) return candidate.obstacle;
  return "it is only emulated on this machine's CPU. Ask for it by name to test it";
}

bool is_faster(const Trial& trial) {
  return trial.fault.empty() && trial.measures.pass_ms < Selector::kLead * trial.cpu_ms;
}

// Trials of different days are compared by their ratio to the CPU.
double ratio(const Trial& trial) { return trial.measures.pass_ms.value_or(0) / trial.cpu_ms; }

void add_reason(std::string& reasons, const Candidate& candidate, const std::string& reason) {
  reasons += (reasons.empty() ? "" : ". ") + candidate.name + ": " + reason;
}

}  // namespace

Device Selector::cpu_device(std::string reason) const {
  return {"cpu", std::string(parts_.cpu_provider), std::move(reason)};
}

std::unique_ptr<Engine> Selector::engine(std::unique_ptr<Backend> backend, Device device,
                                         OpenBackend spare) const {
  return std::make_unique<Engine>(std::move(backend), std::move(device),
                                  parts_.probe.usual_state.size(), parts_.cpu_provider,
                                  std::move(spare));
}

std::unique_ptr<Engine> Selector::open(const std::string& name) const {
  if (name == "cpu") return engine(parts_.open_cpu(), cpu_device("it was asked for"));
  return name == "auto" ? open_fastest() : open_named(name);
}

Opened Selector::open_checked(const Candidate& candidate, Backend& cpu, Trial& trial) const {
  const Wiped<float> expected = parts_.probe.states(cpu);
  try {
    Opened opened = candidate.open();
    trial.measures.placement = opened.placement;
    if (2 * opened.placement.heavy_on_cpu >= opened.placement.heavy) {
      trial.fault = placement(opened) + ", and leaves the rest to the CPU. Try the other layout";
      return {};
    }
    const double error = parts_.probe.error(parts_.probe.states(*opened.backend), expected);
    trial.measures.error = std::min(error, 1e9);  // JSON has no infinity
    if (error <= kMostError) return opened;
    trial.fault = "its results are wrong (an error of " + rounded(error) + "). Update its driver";
  } catch (const std::exception& cause) {
    trial.fault = std::string("it failed (") + cause.what() + ")";
  }
  return {};
}

Trial Selector::try_out(const Candidate& candidate, Backend& cpu) const {
  Trial unfinished;
  unfinished.fault = kUnfinished;
  parts_.cache.keep(candidate.identity, unfinished);
  Trial trial;
  if (const Opened opened = open_checked(candidate, cpu, trial); opened.backend) {
    trial.cpu_ms = parts_.probe.pass_ms(cpu, parts_.now);
    try {
      trial.measures.pass_ms = parts_.probe.pass_ms(*opened.backend, parts_.now, 5 * trial.cpu_ms);
    } catch (const std::exception& cause) {
      trial.fault = std::string("it failed (") + cause.what() + ")";
    }
  }
  parts_.cache.keep(candidate.identity, trial);
  return trial;
}

std::unique_ptr<Engine> Selector::open_fastest() const {
  std::unique_ptr<Backend> cpu = parts_.open_cpu();
  std::vector<std::pair<Candidate, Trial>> faster;
  std::string reasons, absent;
  for (const Candidate& candidate : parts_.find("auto")) {
    if (candidate.is_absent) {
      absent += (absent.empty() ? ". Not installed: " : ", ") + candidate.name;
      continue;
    }
    if (const std::string obstacle = obstacle_of(candidate, "auto"); !obstacle.empty()) {
      add_reason(reasons, candidate, obstacle);
      continue;
    }
    std::optional<Trial> trial = parts_.cache.find(candidate.identity);
    if (!trial) trial = try_out(candidate, *cpu);
    if (is_faster(*trial)) {
      faster.emplace_back(candidate, *trial);
    } else {
      add_reason(reasons, candidate, trial->fault.empty() ? timing(*trial) : trial->fault);
    }
  }
  std::ranges::sort(faster, {}, [](const auto& entry) { return ratio(entry.second); });
  Opened chosen;
  Device device =
      cpu_device(reasons.empty() && faster.empty() ? "there is no other device"
                                                   : "no other device is both sound and faster");
  for (const auto& [candidate, earlier] : faster) {
    if (chosen.backend) {
      add_reason(reasons, candidate, timing(earlier));
      continue;
    }
    // Checked at every start, since a driver can change under the same identity.
    Trial trial;
    chosen = open_checked(candidate, *cpu, trial);
    if (chosen.backend) {
      device = {candidate.kind, candidate.provider, timing(earlier) + "; " + placement(chosen)};
    } else {
      add_reason(reasons, candidate, trial.fault);
    }
  }
  device.reason += (reasons.empty() ? "" : ". Passed over " + reasons) + absent;
  if (!chosen.backend) return engine(std::move(cpu), std::move(device));
  return engine(std::move(chosen.backend), std::move(device), parts_.open_cpu);
}

std::unique_ptr<Engine> Selector::open_named(const std::string& name) const {
  const std::unique_ptr<Backend> cpu = parts_.open_cpu();
  std::string reasons;
  for (const Candidate& candidate : parts_.find(name)) {
    if (is_kind(name) && !candidate.kind.empty() && candidate.kind != name) continue;
    Trial trial;
    trial.fault = obstacle_of(candidate, name);
    Opened opened = trial.fault.empty() ? open_checked(candidate, *cpu, trial) : Opened();
    if (opened.backend) {
      const std::string reason = "it was asked for; " + placement(opened) +
                                 (candidate.is_emulated ? ", emulated on the CPU" : "");
      return engine(std::move(opened.backend), {candidate.kind, candidate.provider, reason});
    }
    add_reason(reasons, candidate, trial.fault);
  }
  if (reasons.empty()) reasons = R"(There is no such device. Use device="auto")";
  throw Error(ErrorKind::kDevice, "Cannot run on \"" + name + "\". " + reasons + ".");
}

std::vector<DeviceVerdict> Selector::survey(const std::string& name) const {
  const std::unique_ptr<Backend> cpu = parts_.open_cpu();
  std::vector<DeviceVerdict> verdicts = {
      {.name = "cpu",
       .device = cpu_device("the reference"),
       .is_chosen = false,
       .measures = {parts_.probe.pass_ms(*cpu, parts_.now), {}}}};
  size_t best = 0;
  double best_ratio = 1;
  for (const Candidate& candidate : parts_.find(name)) {
    Trial trial;
    trial.fault = obstacle_of(candidate, name);
    if (trial.fault.empty()) trial = try_out(candidate, *cpu);
    if (!candidate.is_emulated && is_faster(trial) && ratio(trial) < best_ratio) {
      best = verdicts.size();
      best_ratio = ratio(trial);
    }
    verdicts.push_back(
        {candidate.name,
         {candidate.kind, candidate.provider, trial.fault.empty() ? timing(trial) : trial.fault},
         false,
         trial.measures});
  }
  verdicts[best].is_chosen = true;
  return verdicts;
}

}  // namespace ec
