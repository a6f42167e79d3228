#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/wiped.h"
#include "engine/bundle/bundle.h"
#include "engine/kernels/kernels.h"

namespace ec {

// A hidden state less the bundle's mean state, in 16 bits. Its product with a row is an exact
// integer, so a token's logit is the same whichever way it is reached.
struct State {
  Wiped<int16_t> values;
  float scale = 0;
};

// The mapped INT8 embedding and output head: one table where the model ties them.
class VocabularyTable {
 public:
  VocabularyTable(const Bundle& bundle, const Kernels& kernels);

  void embed(Token token, std::span<float> out) const;
  State state_of(std::span<const float> hidden) const;

  // logits[token] for each of `tokens`.
  void score(const State& state, std::span<const Token> tokens, float* logits) const;
  float logit(const State& state, Token token) const;

  size_t width() const { return width_; }
  std::span<const float> biases() const { return biases_; }
  // The bytes read for one exact logit.
  size_t row_bytes() const { return width_ + 2 * sizeof(float); }

 private:
  float to_logit(const State& state, Token token, int32_t product) const {
    return static_cast<float>(product) * state.scale * scales_[token] + biases_[token];
  }

  const Kernels& kernels_;
  size_t width_;
  std::span<const int8_t> rows_;
  std::span<const float> scales_;
  std::span<const float> biases_;
  std::span<const float> hidden_mean_;
  std::span<const int8_t> embedding_;
  std::span<const float> embedding_scales_;
  std::span<const float> embedding_mean_;
};

}  // namespace ec
