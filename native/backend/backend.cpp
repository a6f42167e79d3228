#include "backend/backend.h"

#include <string>

#include "backend/standard_backend.h"
#include "backend/tree_backend.h"

namespace ec {

std::unique_ptr<Backend> open_backend(const Bundle& bundle, const Kernels& kernels,
                                      const BackendOptions& options) {
  const ort::Runtime& runtime = ort::Runtime::load(options.library);
  try {
    std::unique_ptr<Backend> backend;
    if (options.standard_operators) {
      backend = std::make_unique<StandardBackend>(runtime, bundle, options.threads);
    } else {
      backend = std::make_unique<TreeBackend>(runtime, bundle, kernels, options.threads);
    }
    // A graph that does not fit its manifest fails here, not at a keystroke. This also brings
    // the weights into memory.
    Wiped<float> hidden(bundle.shape().hidden);
    backend->run({.embeddings = hidden, .paths = {{0, 1}}}, hidden);
    backend->wipe_slot(1);
    return backend;
  } catch (const ort::Failure& failure) {
    bundle.reject("The graph", std::string("does not run (") + failure.what() + ")");
  }
}

}  // namespace ec
