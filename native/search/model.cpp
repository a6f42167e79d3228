#include "search/model.h"

#include "base/error.h"
#include "base/hash.h"
#include "kernels/dispatch.h"
#include "model/builtin.h"
#include "onnx/onnx.h"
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

// Empty if it can.
std::string why_onnx_runtime_cannot_run(const Bundle& bundle, const ExecutorOptions& options) {
  if (bundle.manifest().standard_graph.empty()) return "a bundle in one file has no ONNX graph";
  return onnx::is_present(options) ? "" : "ONNX Runtime is not present";
}

std::unique_ptr<Executor> open_executor(const Model& model, const ExecutorOptions& options) {
  const Bundle& bundle = model.bundle;
  const bool builtin_can_run =
      bundle.manifest().decoder && (options.device == "auto" || options.device == "cpu");
  std::string reason = builtin_can_run && options.prefers_builtin
                           ? "it was asked for"
                           : why_onnx_runtime_cannot_run(bundle, options);
  if (reason.empty()) {
    return onnx::open_executor(bundle, model.kernels, options, model.tokenizer, model.head.table());
  }
  if (builtin_can_run)
    return open_builtin(bundle, model.kernels, options.threads, std::move(reason));
  throw Error(ErrorKind::kDevice,
              bundle.manifest().decoder
                  ? "Cannot run on \"" + options.device + "\": " + reason + R"(. Use device="cpu".)"
                  : "This bundle needs ONNX Runtime, which is not present. Install it, or export "
                    "the bundle again in the fused layout.");
}

}  // namespace

Model::Model(const ModelOptions& options)
    : kernels(find_kernels(options.kernels)),
      bundle(options.bundle),
      tokenizer(bundle.read_tokenizer()),
      blocked(options.blocked),
      stock(options.stock_phrases ? Stock(bundle) : Stock()),
      head(bundle, tokenizer, kernels, options.vocabulary),
      backend(open_executor(*this, options.executor)),
      tree(*backend, head.table(), bundle.manifest().slots),
      recall(kernels, bundle.shape().hidden),
      speculator(options.speculation) {
  const size_t needed = 1 + most_tokens(bundle.manifest().context_template) + kDraftPositions;
  if (needed > bundle.shape().positions || needed > bundle.manifest().slots / 2) {
    bundle.reject("The context template", "leaves too few positions for typed text");
  }
}

std::shared_ptr<Profile> open_profile(const std::shared_ptr<const Model>& model,
                                      const std::filesystem::path& folder) {
  return std::make_shared<Profile>(
      folder, std::shared_ptr<const Tokenizer>(model, &model->tokenizer),
      hash_bytes(model->bundle.manifest().checksum), model->bundle.shape().hidden);
}

}  // namespace ec
