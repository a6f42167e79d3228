#include "engine/model/table.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace ec {

VocabularyTable::VocabularyTable(const Bundle& bundle, const Kernels& kernels)
    : kernels_(kernels), width_(bundle.shape().hidden) {
  const size_t tokens = bundle.shape().tokens;
  embedding_ = rows_ = bundle.table<int8_t>("head", tokens * width_);
  embedding_scales_ = scales_ = bundle.table<float>("head_scales", tokens);
  biases_ = bundle.table<float>("head_bias", tokens);
  hidden_mean_ = bundle.table<float>("hidden_mean", width_);
  embedding_mean_ = bundle.table<float>("embedding_mean", width_);
  if (bundle.has_table("embedding")) {
    embedding_ = bundle.table<int8_t>("embedding", tokens * width_);
    embedding_scales_ = bundle.table<float>("embedding_scales", tokens);
  }
}

void VocabularyTable::embed(Token token, std::span<float> out) const {
  const int8_t* row = &embedding_[token * width_];
  for (size_t i = 0; i < width_; ++i) {
    out[i] = static_cast<float>(row[i]) * embedding_scales_[token] + embedding_mean_[i];
  }
}

State VocabularyTable::state_of(std::span<const float> hidden) const {
  // Nothing after this point has to expect NaN or infinity, whatever the weights are.
  const auto centred = [&](size_t i) {
    const float value = hidden[i] - hidden_mean_[i];
    return std::abs(value) < 1e9F ? value : 0;
  };
  float peak = 1e-20F;
  for (size_t i = 0; i < width_; ++i) peak = std::max(peak, std::abs(centred(i)));
  // No row's sum of products can then overflow.
  const size_t limit =
      std::min<size_t>(INT16_MAX, INT32_MAX / (128 * std::max<size_t>(width_, 1))) - 1;
  State state{Wiped<int16_t>(width_), peak / static_cast<float>(limit)};
  for (size_t i = 0; i < width_; ++i) {
    const float scaled = centred(i) / state.scale;
    state.values[i] = static_cast<int16_t>(scaled + std::copysign(0.5F, scaled));
  }
  return state;
}

void VocabularyTable::score(const State& state, std::span<const Token> tokens,
                            float* logits) const {
  std::array<int32_t, 512> products;
  for (size_t first = 0; first < tokens.size(); first += products.size()) {
    const auto batch = tokens.subspan(first, std::min(products.size(), tokens.size() - first));
    kernels_.dot_rows(rows_.data(), width_, batch.data(), batch.size(), state.values.data(),
                      products.data());
    for (size_t i = 0; i < batch.size(); ++i)
      logits[batch[i]] = to_logit(state, batch[i], products[i]);
  }
}

float VocabularyTable::logit(const State& state, Token token) const {
  int32_t product = 0;
  kernels_.dot_rows(rows_.data(), width_, &token, 1, state.values.data(), &product);
  return to_logit(state, token, product);
}

}  // namespace ec
