#pragma once

#include <optional>
#include <string_view>

#include "base/text/pretokenise.h"

namespace ec {

struct TokenizerKind {
  Splitting splitting = Splitting::kGpt2;
  bool ignores_merges = false;    // for a pre-token that is a token as a whole
  bool has_added_tokens = false;  // which are found in the text before it is split
};

// `name` is the manifest's `tokenizer`, such as "llama3+ignore_merges". None if it is not known.
std::optional<TokenizerKind> tokenizer_kind(std::string_view name, bool split_digits);

}  // namespace ec
