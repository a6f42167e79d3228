// A loaded bundle. It never changes, so any thread may read it.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/bundle/bundle.h"
#include "engine/cache/followers.h"
#include "engine/model/backend.h"
#include "engine/model/head.h"
#include "judge/policy/block_list.h"
#include "judge/search/speculator.h"
#include "sources/lexicon/keyboard.h"
#include "sources/lexicon/lexicon.h"
#include "sources/phrases/stock.h"
#include "sources/profile/profile.h"

namespace ec {

struct ModelOptions {
  BundleSource bundle;
  ExecutorOptions executor;
  VocabularyMode vocabulary = VocabularyMode::kBounded;
  std::string kernels;  // a set's name; the fastest if empty
  std::vector<std::string> blocked;
  std::vector<std::string> allowed;  // taken off the built-in lists
  Speculation speculation = Speculation::kTextAndStates;
  bool stock_phrases = true;
  Keyboard keyboard{};  // the composer's first
};

struct Model {
  explicit Model(const ModelOptions& options);

  const Manifest& manifest() const { return bundle.manifest(); }

  const Kernels& kernels;
  const Bundle bundle;
  const Tokenizer tokenizer;
  const Language language;
  const BlockList blocked;
  const Stock stock;
  const Lexicon lexicon;
  const Followers followers;
};

// Its indexes are for this model, which it keeps alive.
std::shared_ptr<Profile> open_profile(const std::shared_ptr<const Model>& model,
                                      std::shared_ptr<Storage> storage);

}  // namespace ec
