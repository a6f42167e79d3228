// The tokens that usually follow one or two others. They are guesses that cost no pass.
#pragma once

#include <cstdint>
#include <span>

#include "engine/bundle/bundle.h"

namespace ec {

class Followers {
 public:
  struct Row {
    Token last, before, next;
    uint32_t percent;
  };

  // Empty where the bundle has none.
  explicit Followers(const Bundle& bundle);

  // Of the last two of the tokens or, where those are rare, of the last one.
  std::span<const Row> after(std::span<const Token> tokens) const;

 private:
  std::span<const Row> rows_;
};

}  // namespace ec
