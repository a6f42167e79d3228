#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "bundle/bundle.h"
#include "cache/tree.h"
#include "model/head.h"
#include "policy/block_list.h"
#include "policy/stock.h"
#include "profile/profile.h"
#include "profile/recall.h"
#include "search/speculator.h"

namespace ec {

struct ModelOptions {
  BundleSource bundle;
  ExecutorOptions executor;
  VocabularyMode vocabulary = VocabularyMode::kBounded;
  std::string kernels;  // a set's name; the fastest if empty
  std::vector<std::string> blocked;
  Speculation speculation = Speculation::kTextAndKeys;
  bool stock_phrases = true;
};

// A loaded bundle. Any thread may use the constant members, and one thread the others.
struct Model {
  explicit Model(const ModelOptions& options);

  const Kernels& kernels;
  const Bundle bundle;
  const Tokenizer tokenizer;
  const BlockList blocked;
  const Stock stock;
  Head head;
  std::unique_ptr<Executor> backend;
  Tree tree;
  Recall recall;
  Speculator speculator;
  std::chrono::nanoseconds constraint_time{};  // until the worker takes it
};

// Its indexes are for this model, which it keeps alive.
std::shared_ptr<Profile> open_profile(const std::shared_ptr<const Model>& model,
                                      const std::filesystem::path& folder);

}  // namespace ec
