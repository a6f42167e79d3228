#include "judge/search/word_memo.h"

#include "base/hash.h"

namespace ec {

WordMemo::Start WordMemo::start_of(const Tokenizer& tokenizer, std::string_view text) {
  constexpr size_t kKeptStarts = 16384;
  starts_.resize(kKeptStarts);
  const uint64_t hash = hash_bytes(text);
  KeptStart& kept = starts_[hash % kKeptStarts];
  if (kept.hash != hash) {
    const Tokens tokens = tokenizer.encode(text);
    kept = {hash, {tokens.empty() ? 0 : tokens.front(), static_cast<uint32_t>(tokens.size())}};
  }
  return kept.start;
}

}  // namespace ec
