#include "search/model.h"

#include "base/error.h"
#include "base/fork_fence.h"
#include "base/hash.h"
#include "kernels/dispatch.h"
#include "query/context.h"
#include "query/limits.h"

namespace ec {
namespace {

const Kernels& find_kernels(const std::string& name) {
  const std::vector<const Kernels*> sets = available_kernels();
  if (name.empty()) return *sets.back();
  for (const Kernels* set : sets) {
    if (name == set->name) return *set;
  }
  throw Error(ErrorKind::kDevice, "This processor has no " + name + " kernels. Choose others.");
}

Selector selector_for(const Model& model, const ModelOptions& options) {
  return make_selector(model.bundle, model.kernels, options.backend, options.device,
                       probe_for(model));
}

}  // namespace

Model::Model(const ModelOptions& options)
    : kernels(find_kernels(options.kernels)),
      bundle(options.bundle),
      tokenizer(bundle.read_tokenizer()),
      blocked(options.blocked),
      stock(options.stock_phrases ? Stock(bundle) : Stock()),
      head(bundle, tokenizer, kernels, options.vocabulary),
      backend(selector_for(*this, options).open(options.device.name)),
      tree(*backend, head.table(), bundle.manifest().slots),
      recall(kernels, bundle.shape().hidden),
      speculator(options.speculation) {
  const size_t needed = 1 + most_tokens(bundle.manifest().context_template) + kDraftPositions;
  if (needed > bundle.shape().positions || needed > bundle.manifest().slots / 2) {
    bundle.reject("The context template", "leaves too few positions for typed text");
  }
}

// Real tokens, since a quantised graph is accurate only in the ranges that text gives it.
Probe probe_for(const Model& model) {
  constexpr std::string_view kText =
      "Thank you for the report. I have read most of it, and will send you my comments before the "
      "meeting on Tuesday. Please let me know if you have any questions about the new schedule.";
  const size_t width = model.bundle.shape().hidden;
  Tokens tokens = model.tokenizer.encode(kText);
  const auto mean = model.bundle.table<float>("hidden_mean", width);
  Probe probe{.embeddings = Wiped<float>(Probe::kTokens * width), .usual_state = mean};
  for (size_t row = 0; row < Probe::kTokens && !tokens.empty(); ++row) {
    model.head.table().embed(tokens[row % tokens.size()],
                             std::span(probe.embeddings).subspan(row * width, width));
  }
  return probe;
}

std::vector<Verdict> survey_devices(const ModelOptions& options) {
  const ForkFence fence;
  ModelOptions on_cpu = options;
  on_cpu.device.name = "cpu";
  const Model model(on_cpu);
  return selector_for(model, options).survey();
}

std::shared_ptr<Profile> open_profile(const std::shared_ptr<const Model>& model,
                                      const std::filesystem::path& folder) {
  return std::make_shared<Profile>(
      folder, std::shared_ptr<const Tokenizer>(model, &model->tokenizer),
      hash_bytes(model->bundle.manifest().checksum), model->bundle.shape().hidden);
}

}  // namespace ec
