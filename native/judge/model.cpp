#include "judge/model.h"

#include "base/error.h"
#include "base/hash.h"
#include "engine/kernels/dispatch.h"
#include "judge/query/limits.h"
#include "sources/mail/context.h"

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

}  // namespace

Model::Model(const ModelOptions& options)
    : kernels(find_kernels(options.kernels)),
      bundle(options.bundle),
      tokenizer(bundle.read_tokenizer()),
      language(bundle),
      blocked(options.blocked, options.allowed, &language),
      stock(options.stock_phrases ? Stock(bundle) : Stock()),
      lexicon(bundle),
      followers(bundle) {
  const size_t needed = 1 + most_tokens(bundle.manifest().context_template) + kDraftPositions;
  if (needed > bundle.shape().positions || needed > bundle.manifest().slots / 2) {
    bundle.reject("The context template", "leaves too few positions for typed text");
  }
}

std::shared_ptr<Profile> open_profile(const std::shared_ptr<const Model>& model,
                                      std::shared_ptr<Storage> storage) {
  return std::make_shared<Profile>(
      std::move(storage), std::shared_ptr<const Tokenizer>(model, &model->tokenizer),
      hash_bytes(model->bundle.manifest().checksum), model->bundle.shape().hidden, &model->lexicon);
}

}  // namespace ec
