#include "judge/search/workspace.h"

#include <utility>

#include "base/error.h"
#include "engine/model/builtin.h"
#include "engine/onnx/onnx.h"

namespace ec {
namespace {

// Empty if it can.
std::string why_onnx_runtime_cannot_run(const Bundle& bundle, const ExecutorOptions& options) {
  if (bundle.manifest().standard_graph.empty()) return "a bundle in one file has no ONNX graph";
  return onnx::is_present(options) ? "" : "ONNX Runtime is not present";
}

std::unique_ptr<Executor> open_executor(const Model& model, const VocabularyTable& table,
                                        const ExecutorOptions& options) {
  const Bundle& bundle = model.bundle;
  const bool builtin_can_run =
      bundle.manifest().decoder && (options.device == "auto" || options.device == "cpu");
  std::string reason = builtin_can_run && options.prefers_builtin
                           ? "it was asked for"
                           : why_onnx_runtime_cannot_run(bundle, options);
  if (reason.empty()) {
    return onnx::open_executor(bundle, model.kernels, options, model.tokenizer, table);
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

Workspace::Workspace(const ModelOptions& options)
    : model(std::make_shared<const Model>(options)),
      head(model->bundle, model->tokenizer, model->kernels, options.vocabulary),
      executor(open_executor(*model, head.table(), options.executor)),
      tree(*executor, head.table(), model->manifest().slots),
      recall(model->kernels, model->bundle.shape().hidden, model->manifest().fitted.memory),
      speculator(options.speculation) {}

void Workspace::wipe_scratch() {
  recall.wipe();
  speculator.wipe();
  head.wipe_scratch();
  executor->wipe_scratch();
}

}  // namespace ec
