// What a writer's memory expects next, and how much that counts beside the model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "engine/bundle/fitted.h"
#include "sources/offers.h"
#include "sources/profile/forms.h"
#include "sources/profile/memory.h"

namespace ec {

// The place of one unit.
struct RecallQuery {
  std::string_view before;
  std::string_view begun;  // what is typed of the unit
  const SimHash& hash;     // of the model's state there
  double uncertainty;      // one less the model's chance for its likeliest token
};

// How often a unit has followed some others, and how often another with the same start has.
struct Usage {
  size_t own = 0;
  size_t rivals = 0;
};

// The last units of a text.
class History {
 public:
  explicit History(std::string_view before);
  History(const History&) = delete;
  History& operator=(const History&) = delete;

  // Where the last `order` of them stand, not counting the `skipped` at the very end.
  Ngrams::Places places(const Ngrams& ngrams, size_t order, size_t skipped = 0) const;
  Usage usage(const Ngrams& ngrams, size_t order, std::string_view begun,
              std::string_view unit) const;
  size_t size() const { return units_.size(); }
  bool starts_line() const { return units_.back() == "\n" || units_.back() == Ngrams::kMailStart; }

 private:
  Text text_;
  Wiped<std::string_view> units_;
};

// It is for one thread, and keeps its last results: each key asks for the same ones again.
class Recall {
 public:
  Recall(const Kernels& kernels, size_t width, const MemoryWeights& fitted)
      : kernels_(kernels), width_(width), fitted_(fitted) {}

  std::shared_ptr<const Offers> offers(const Memory& memory, const RecallQuery& query);
  void wipe();

 private:
  template <class Value>
  struct Recent {
    template <class Compute>
    std::shared_ptr<const Value> get(Text question, const Compute& compute);
    Wiped<std::pair<Text, std::shared_ptr<const Value>>> answers;  // oldest first
  };

  Offers weigh(const Memory& memory, const History& history, const RecallQuery& query);

  const Kernels& kernels_;
  size_t width_;
  const MemoryWeights& fitted_;
  Recent<Offers> offers_;
  Recent<Wiped<Neighbour>> neighbours_;  // valid while their memory is, which the serial tells
};

}  // namespace ec
