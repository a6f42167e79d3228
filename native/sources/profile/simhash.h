// The datastore of a kNN-LM: hidden states of learned mail, which find a passage that reads alike
// in other words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/text/tokenizer.h"
#include "base/wiped.h"
#include "engine/kernels/kernels.h"
#include "sources/profile/mail.h"

namespace ec {

// Only the newest mail has hashes. This bounds the idle work, the memory and the time of a lookup.
constexpr size_t kHashedBytes = size_t{256} << 10U;

// The signs of a hidden state. States are centred and rotated at random, so the share of bits in
// which two hashes differ measures the angle between them.
using SimHash = Wiped<uint64_t>;
SimHash simhash_of(std::span<const int16_t> state);
constexpr size_t simhash_words(size_t width) { return (width + 63) / 64; }

// One mail as a bundle reads it.
struct Passage {
  std::shared_ptr<const Mail> mail;
  Tokens tokens;
  Wiped<uint32_t> offsets;     // of each token in the body
  Wiped<uint8_t> starts_unit;  // by token
  Wiped<uint64_t> hashes;      // of the state before each token

  // The unit that starts with the token.
  std::string_view unit_at(size_t token) const;
};
using Passages = std::vector<std::shared_ptr<const Passage>>;  // newest first

// With no hashes yet.
Passage read_passage(const Tokenizer& tokenizer, std::shared_ptr<const Mail> mail);

struct Neighbour {
  const Passage* passage;
  size_t token;
  double similarity;  // from -1 to 1
};

// The `count` nearest hashes, nearest first, and newest first among equals.
Wiped<Neighbour> nearest(const Kernels& kernels, const Passages& passages, const SimHash& hash,
                         size_t width, size_t count, bool at_unit_starts);

}  // namespace ec
