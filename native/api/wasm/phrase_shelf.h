// A worker's phrase sets, by the numbers that its page gave them.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "base/error.h"
#include "sources/phrases/phrase_set.h"

namespace ec::wasm {

class PhraseShelf {
 public:
  // Returns the set's size.
  size_t open(size_t id, std::string bytes, const std::string& name) {
    const auto set = std::make_shared<const PhraseSet>(std::move(bytes), name);
    places_[id] = {set, set};
    return set->size();
  }

  // The fields that have the set go on with it.
  void close(size_t id) { places_[id].held.reset(); }

  std::shared_ptr<const PhraseSet> find(size_t id) {
    if (auto set = places_[id].in_use.lock()) return set;
    throw Error(ErrorKind::kState, "The phrase set is closed. Open it again.");
  }

 private:
  struct Place {
    std::shared_ptr<const PhraseSet> held;
    std::weak_ptr<const PhraseSet> in_use;
  };
  std::map<size_t, Place> places_;
};

}  // namespace ec::wasm
