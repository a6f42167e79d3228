#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "backend/backend.h"
#include "bundle/bundle.h"
#include "cache/tree.h"
#include "guard/block_list.h"
#include "vocab/head.h"

namespace ec {

struct ModelOptions {
  std::filesystem::path bundle;
  BackendOptions backend;
  VocabularyMode vocabulary = VocabularyMode::kBounded;
  std::string kernels;  // a set's name; the fastest if empty
  std::vector<std::string> blocked;
};

// A loaded bundle. Any thread may use the constant members, and one thread the others.
struct Model {
  explicit Model(const ModelOptions& options);

  const Kernels& kernels;
  const Bundle bundle;
  const Tokenizer tokenizer;
  const BlockList blocked;
  Head head;
  std::unique_ptr<Backend> backend;
  Tree tree;
};

}  // namespace ec
