#include "base/text/tokenizer_kind.h"

namespace ec {

std::optional<TokenizerKind> tokenizer_kind(std::string_view name, bool split_digits) {
  const auto take = [&](std::string_view part) {
    const bool is_next = name.starts_with(part);
    if (is_next) name.remove_prefix(part.size());
    return is_next;
  };
  TokenizerKind kind;
  if (take("byte_level_bpe")) {
    kind.splitting = split_digits ? Splitting::kGpt2Digits : Splitting::kGpt2;
  } else if (take("qwen2")) {
    kind.splitting = Splitting::kQwen2;
  } else if (take("llama3")) {
    kind.splitting = Splitting::kLlama3;
  } else {
    return std::nullopt;
  }
  kind.ignores_merges = take("+ignore_merges");
  kind.has_added_tokens = take("+added_tokens");
  return name.empty() ? std::optional(kind) : std::nullopt;
}

}  // namespace ec
