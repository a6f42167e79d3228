#include "engine/model/backend.h"

namespace ec {

void warm_up(Backend& backend, const Bundle& bundle) {
  Wiped<float> hidden(bundle.shape().hidden, 1);
  backend.run({.embeddings = hidden, .paths = {{0, 1}}}, hidden);
  backend.wipe_slot(1);
}

}  // namespace ec
