#include "model/backend.h"

#include <string>

#include "onnx/chain_backend.h"
#include "onnx/tree_backend.h"

namespace ec {

void warm_up(Backend& backend, const Bundle& bundle) {
  Wiped<float> hidden(bundle.shape().hidden, 1);
  backend.run({.embeddings = hidden, .paths = {{0, 1}}}, hidden);
  backend.wipe_slot(1);
}

std::unique_ptr<Backend> open_cpu_backend(const Bundle& bundle, const Kernels& kernels,
                                          const BackendOptions& options) {
  const ort::Runtime& runtime = ort::Runtime::load(options.library);
  try {
    std::unique_ptr<Backend> backend;
    if (options.standard_operators || bundle.manifest().layout == Layout::kPortable) {
      backend = std::make_unique<ChainBackend>(runtime, bundle, kernels, options.threads);
    } else {
      backend = std::make_unique<TreeBackend>(runtime, bundle, kernels, options.threads);
    }
    warm_up(*backend, bundle);
    return backend;
  } catch (const ort::Failure& failure) {
    bundle.reject("The graph", std::string("does not run (") + failure.what() + ")");
  }
}

}  // namespace ec
