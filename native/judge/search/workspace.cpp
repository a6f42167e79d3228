#include "judge/search/workspace.h"

#include "engine/executors/executors.h"

namespace ec {

Workspace::Workspace(const ModelOptions& options)
    : model(std::make_shared<const Model>(options)),
      head(model->bundle, model->tokenizer, model->kernels, options.vocabulary),
      executor(open_executor(model->bundle, model->kernels, options.executor, model->tokenizer,
                             head.table())),
      tree(*executor, head.table(), model->manifest().slots),
      recall(model->kernels, model->bundle.shape().hidden, model->manifest().fitted.memory),
      speculator(options.speculation) {}

void Workspace::wipe_scratch() {
  pretokens.wipe();
  recall.wipe();
  speculator.wipe();
  word_memo.wipe();
  head.wipe_scratch();
  executor->wipe_scratch();
}

}  // namespace ec
