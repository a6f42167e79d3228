#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ec {

// The rules that cut a text into pre-tokens. No token crosses a pre-token's border.
enum class Splitting : uint8_t {
  kGpt2,
  kGpt2Digits,  // each number character first becomes a piece alone
  kQwen2,       // also Qwen3's
  kLlama3,      // Qwen2's, but with up to three number characters together
};

// Whether a mark shares a pre-token with the line breaks or the word after it: ".\n", "-mail".
inline bool joins_marks(Splitting splitting) { return splitting >= Splitting::kQwen2; }

// The end of the pre-token that starts at `at`.
size_t pretoken_end(std::string_view text, size_t at, Splitting splitting);

}  // namespace ec
