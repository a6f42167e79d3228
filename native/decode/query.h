#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "decode/context.h"
#include "memory/memory.h"
#include "trie/phrase_set.h"

namespace ec {

struct Goal {
  std::optional<double> threshold;  // the bundle's if there is none
  size_t min_chars = 3;
  size_t max_words = 8;
  size_t candidates = 0;  // how many alternatives, or 0 for one suggestion
};

// Everything that an answer depends on, besides the model.
struct Query {
  std::shared_ptr<const Context> context;
  Text typed;  // normalised: the last kTypedBytes
  Text after;
  Goal goal;
  Wiped<uint64_t> rejected;  // keys of suggestions
  std::shared_ptr<const Memory> memory = nullptr;
  std::shared_ptr<const PhraseSet> phrases = nullptr;
  bool only_phrases = false;

  bool recalls() const { return memory && memory->era != 0; }
};

}  // namespace ec
