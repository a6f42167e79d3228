#include "engine/onnx/probe.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <vector>

namespace ec {
namespace {

constexpr Slot kContext = 14;

// Reads `count` tokens below the path, into the slots from `first` on. Slot n holds token n - 1.
void read(const Probe& probe, Backend& backend, std::vector<Slot>& path, Slot first, size_t count,
          Wiped<float>& states) {
  const size_t width = probe.usual_state.size();
  const auto embeddings = std::span(probe.embeddings).subspan((first - 1) * width, count * width);
  Pass pass{.embeddings = {embeddings.begin(), embeddings.end()}, .paths = {}};
  for (Slot slot = first; slot < first + count; ++slot) {
    path.push_back(slot);
    pass.paths.push_back(path);
  }
  states.resize(states.size() + embeddings.size());
  backend.run(pass, std::span(states).last(embeddings.size()));
}

void clear(Backend& backend) {
  for (Slot slot = Probe::kTokens; slot > 0; --slot) backend.wipe_slot(slot);
}

}  // namespace

double steady_milliseconds() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(time).count();
}

// Real tokens, since a quantised graph is accurate only in the ranges that text gives it.
Probe make_probe(const Bundle& bundle, const Tokenizer& tokenizer, const VocabularyTable& table) {
  constexpr std::string_view kText =
      "Thank you for the report. I have read most of it, and will send you my comments before the "
      "meeting on Tuesday. Please let me know if you have any questions about the new schedule.";
  const size_t width = bundle.shape().hidden;
  Tokens tokens = tokenizer.encode(kText);
  const auto mean = bundle.table<float>("hidden_mean", width);
  Probe probe{.embeddings = Wiped<float>(Probe::kTokens * width), .usual_state = mean};
  for (size_t row = 0; row < Probe::kTokens && !tokens.empty(); ++row) {
    table.embed(tokens[row % tokens.size()],
                std::span(probe.embeddings).subspan(row * width, width));
  }
  return probe;
}

Wiped<float> Probe::states(Backend& backend) const {
  Wiped<float> states;
  std::vector<Slot> path = {0};
  read(*this, backend, path, 1, kContext, states);
  std::vector<Slot> other = path;
  read(*this, backend, path, kContext + 1, 1, states);
  read(*this, backend, other, kContext + 3, 3, states);
  read(*this, backend, path, kContext + 2, 1, states);
  clear(backend);
  return states;
}

double Probe::error(std::span<const float> states, std::span<const float> expected) const {
  double worst = 0;
  for (size_t row = 0; row < expected.size(); row += usual_state.size()) {
    double distance = 0, size = 1e-30;
    for (size_t i = 0; i < usual_state.size(); ++i) {
      distance += std::pow(double{states[row + i]} - expected[row + i], 2);
      size += std::pow(double{expected[row + i]} - usual_state[i], 2);
    }
    if (!std::isfinite(distance)) return std::numeric_limits<double>::infinity();
    worst = std::max(worst, std::sqrt(distance / size));
  }
  return worst;
}

double Probe::pass_ms(Backend& backend, const Milliseconds& now, double hopeless_ms) const {
  Wiped<float> states;
  std::vector<Slot> path = {0};
  read(*this, backend, path, 1, kContext, states);
  std::vector<double> times;
  for (Slot slot = kContext + 1; slot < kTokens; ++slot) {
    const double start = now();
    read(*this, backend, path, slot, 1, states);
    times.push_back(now() - start);
    if (times.size() > 1 && std::ranges::min(times) > hopeless_ms) break;
  }
  clear(backend);
  std::ranges::sort(times);
  return times[(times.size() - 1) / 2];
}

}  // namespace ec
