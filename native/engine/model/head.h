#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/trie/byte_trie.h"
#include "engine/bundle/bundle.h"
#include "engine/model/cluster_index.h"
#include "engine/model/coarse_table.h"
#include "engine/model/table.h"

namespace ec {

enum class VocabularyMode : uint8_t { kBounded, kCertified, kFull };

constexpr size_t kTopTokens = 16;
// The most by which a certified normaliser is off, as a share of it.
constexpr float kEpsilon = 0.05F;

// What is known of the tokens that start with some bytes.
struct Scores {
  struct Top {
    Token token;
    float logit;
  };
  struct NextByte {
    char byte;
    float share;
  };

  ByteTrie::Node prefix = ByteTrie::kRoot;
  float log_mass = 0;        // the log of the sum of exp(logit)
  float word_end_share = 0;  // of the mass, in tokens that end the word before them
  Wiped<Top> top;            // best first, with exact logits
  Wiped<NextByte> next_bytes;

  // Of the mass. An estimated normaliser may be a little less than one exact logit.
  double share_of(float logit) const { return std::exp(std::min(logit - log_mass, 0.F)); }
};

// A hidden state, and the scores asked of it so far. They depend on the state alone.
struct Distribution {
  State state;
  Wiped<Scores> scores;
};

struct HeadWork {
  uint64_t calls = 0;  // of whole distributions
  uint64_t rows = 0;
  uint64_t bytes = 0;
  uint64_t fallbacks = 0;
  uint64_t nanoseconds = 0;
};

// The output head. It is for one thread.
class Head {
 public:
  Head(const Bundle& bundle, const Tokenizer& tokenizer, const Kernels& kernels,
       VocabularyMode mode);

  // The result is valid until the next call for this distribution. Its first call scores the whole
  // vocabulary.
  const Scores& scores(Distribution& distribution, ByteTrie::Node prefix = ByteTrie::kRoot);

  // Tokens are numbered in byte order, so a node of this trie is a range of rows.
  const ByteTrie& prefixes() const { return prefixes_; }
  // Whether the token ends a word that stands before it.
  bool ends_word(Token token) const { return ends_word_[token] != 0; }
  const VocabularyTable& table() const { return table_; }

  // The work since the last call.
  HeadWork take_work();
  // The last distribution would give away the last word.
  void wipe_scratch();

 private:
  void add_scores(Distribution& distribution, ByteTrie::Node prefix);
  void start(const State& state, Range range);
  void choose_above(Range range, const float* radii, float reach, float cut);
  void refine(const State& state, Range range);
  void refine_bounded(const State& state, Range range);
  bool certify(const State& state, Range range);
  float uncertain_mass(Range range, float cut) const;
  void open(const State& state, std::span<const Token> tokens);
  void open_rest(const State& state, Range range);
  float weigh(Range range);
  Scores summarise(const State& state, ByteTrie::Node prefix);
  Wiped<Scores::Top> top_of(Range range) const;

  const Kernels& kernels_;
  VocabularyMode mode_;
  Manifest::Bounds bounds_;
  VocabularyTable table_;
  ClusterIndex index_;
  std::optional<CoarseTable> coarse_;  // in the certified mode
  ByteTrie prefixes_;
  std::optional<ByteTrie::Node> space_;
  std::vector<float> ends_word_;  // 1 or 0, by token
  std::vector<float> ones_;
  HeadWork work_;

  // By token, for the call in progress.
  Wiped<float> logits_;  // exact where open, else estimated
  Wiped<float> weights_;
  Wiped<uint8_t> is_open_;
  Tokens chosen_;
  std::optional<Range> weighed_;  // what weights_ and the two masses are of, while they hold
  float mass_ = 0;
  float log_mass_ = 0;
  CoarseTable::Bound bound_;
  bool has_estimates_ = false;
};

}  // namespace ec
