#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "judge/judge.h"
#include "judge/ranking/phrasing.h"

namespace ec {

// One suggestion as it grows: a first word, and then a judge for each further piece.
class Phrase {
 public:
  // It starts with one of `count` of the admitted proposals, from `from` on. The judge has run to
  // its end, and must outlive it.
  Phrase(Judge& first, size_t from, size_t count);

  // Goes on as far as the tree allows, and names the nodes that it lacks; none once it has ended.
  std::vector<MissingNodes> grow();
  // Adds the nodes of the pieces that rival those of its tail.
  void add_alternatives(std::vector<MissingNodes>& likely) const;
  // A later call never gives less, unless it finds private data.
  std::optional<Suggestion> shown() const;

 private:
  Text text_of(size_t steps) const;
  void withdraw_private(const Judge& next);

  Judge& first_;
  const size_t from_;
  Phrasing phrasing_;
  Wiped<std::shared_ptr<Judge>> tail_;  // one for each step after the first, and one for the next
};

}  // namespace ec
