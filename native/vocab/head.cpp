#include "vocab/head.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "text/unicode.h"
#include "text/utf8.h"

namespace ec {
namespace {

// Up to this many rows are all scored, whatever the mode: the tokens of a begun word.
constexpr size_t kExactRows = 4096;
constexpr size_t kKeptScores = 24;
constexpr float kLeastNextByteShare = 0.004F;
// Among logits of up to this size, float32 rounds by less than kRounding.
constexpr float kLargestLogit = 500;
constexpr float kRounding = 5e-4F;

bool ends_word(std::string_view piece) {
  if (piece.empty()) return true;
  const char32_t code = character_at(piece, 0).code;
  if (code == kReplacement || is_apostrophe(code)) return false;
  return !is_word_character(code) || is_unspaced(code);
}

}  // namespace

Head::Head(const Bundle& bundle, const Tokenizer& tokenizer, const Kernels& kernels,
           VocabularyMode mode)
    : kernels_(kernels),
      mode_(mode),
      bounds_(bundle.manifest().bounds),
      table_(bundle, kernels),
      index_(bundle, table_, kernels),
      prefixes_(tokenizer.pieces()),
      space_(prefixes_.find(" ")),
      ones_(bundle.shape().tokens, 1),
      logits_(in_whole_panels(ones_.size())),
      weights_(ones_.size()),
      is_open_(ones_.size()) {
  for (const std::string_view piece : tokenizer.pieces()) {
    ends_word_.push_back(ends_word(piece) ? 1 : 0);
  }
  if (mode == VocabularyMode::kCertified && CoarseTable::is_in(bundle)) {
    coarse_.emplace(bundle, table_, kernels);
  }
}

HeadWork Head::take_work() { return std::exchange(work_, {}); }

void Head::wipe_scratch() {
  std::ranges::fill(logits_, 0);
  std::ranges::fill(weights_, 0);
  std::ranges::fill(is_open_, 0);
  chosen_ = Tokens();
}

const Scores& Head::scores(Distribution& distribution, ByteTrie::Node prefix) {
  Wiped<Scores>& known = distribution.scores;
  if (known.empty()) add_scores(distribution, ByteTrie::kRoot);
  const auto found = std::ranges::find(known, prefix, &Scores::prefix);
  if (found != known.end()) return *found;
  // The first two may have been computed together, and could differ if computed again apart.
  if (known.size() == kKeptScores) known.erase(known.begin() + 2);
  add_scores(distribution, prefix);
  return known.back();
}

void Head::add_scores(Distribution& distribution, ByteTrie::Node prefix) {
  const auto began = std::chrono::steady_clock::now();
  start(distribution.state, prefixes_.entries(prefix));
  distribution.scores.push_back(summarise(distribution.state, prefix));
  if (prefix == ByteTrie::kRoot) {
    ++work_.calls;
    // A typed space asks for most of the vocabulary again. Where one is likely, use these logits.
    const auto is_likely_space = [](auto next) { return next.byte == ' ' && next.share > 0.2F; };
    if (std::ranges::any_of(distribution.scores.back().next_bytes, is_likely_space)) {
      distribution.scores.push_back(summarise(distribution.state, *space_));
    }
  }
  const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - began;
  work_.nanoseconds += static_cast<uint64_t>(taken.count());
}

void Head::start(const State& state, Range range) {
  std::fill_n(&is_open_[range.begin], range.size(), 0);
  const bool is_begun_word = range.size() <= std::min(kExactRows, ones_.size() / 4);
  has_estimates_ = !is_begun_word && (coarse_ || mode_ == VocabularyMode::kBounded);
  if (!has_estimates_) {
    open_rest(state, range);
  } else if (coarse_) {
    bound_ = coarse_->estimate(state, range, logits_.data());
    work_.bytes += coarse_->bytes_read(range);
  } else {
    work_.bytes += index_.estimate(state, range, logits_.data());
  }
}

void Head::open(const State& state, std::span<const Token> tokens) {
  table_.score(state, tokens, logits_.data());
  for (const Token token : tokens) is_open_[token] = 1;
  work_.rows += tokens.size();
  work_.bytes += tokens.size() * table_.row_bytes();
}

void Head::open_rest(const State& state, Range range) {
  chosen_.clear();
  for (Token token = range.begin; token < range.end; ++token) {
    if (is_open_[token] == 0) chosen_.push_back(token);
  }
  open(state, chosen_);
}

// Sets weights_ to exp(logit - the largest); returns the range's log mass.
float Head::weigh(Range range) {
  const float* logits = &logits_[range.begin];
  const float peak = kernels_.largest(logits, range.size());
  return peak + std::log(kernels_.exponentiate(logits, range.size(), peak, &weights_[range.begin]));
}

// Sets chosen_ to the closed rows whose estimate, plus `reach` radii, comes up to the cut.
void Head::choose_above(Range range, const float* radii, float reach, float cut) {
  constexpr Token kBlock = 64;
  const float* logits = logits_.data();
  const auto is_above = [=](size_t token) { return logits[token] + reach * radii[token] >= cut; };
  chosen_.clear();
  for (Token first = range.begin; first < range.end; first += kBlock) {
    const size_t end = std::min(first + kBlock, range.end);
    // Most blocks have none, and this loop is vectorised.
    int count = 0;
    for (size_t token = first; token < end; ++token) count += is_above(token) ? 1 : 0;
    for (Token token = first; count > 0 && token < end; ++token) {
      if (is_above(token) && is_open_[token] == 0) chosen_.push_back(token);
    }
  }
}

// Opens the rows that might hold a fair share of the mass. Where the estimates promised more mass
// than there is, the cut is lowered and tried again.
void Head::refine_bounded(const State& state, Range range) {
  float log_mass = weigh(range);
  for (int round = 0; round < 4; ++round) {
    choose_above(range, index_.errors().data(), bounds_.sigmas, log_mass - bounds_.margin);
    open(state, chosen_);
    const float promised = std::exchange(log_mass, weigh(range));
    if (log_mass > promised - 0.5F) return;
  }
}

// Opens rows until no closed one can be among the top, and the closed ones together cannot move
// the normaliser by more than kEpsilon. False if scoring every row would be quicker.
bool Head::certify(const State& state, Range range) {
  // Half of kEpsilon is for the few rows that could be at their bounds, and half for all others.
  float depth = std::log(2 * bound_.budget / kEpsilon);
  float cleared = INFINITY;  // no closed row's bound comes up to this
  size_t opened = 0;
  for (int round = 0; round < 8; ++round) {
    const float log_mass = weigh(range);
    if (!(std::abs(log_mass) < kLargestLogit)) return false;
    const float last_of_top = top_of(range).back().logit - kRounding;
    if (cleared <= last_of_top) {
      if (mass_in_doubt(range, log_mass, cleared) <= kEpsilon) return true;
      depth += 1;
    }
    // A little lower than needed, since exact logits will move both limits.
    cleared = std::min(log_mass - depth, last_of_top - 0.25F);
    choose_above(range, coarse_->radii().data(), bound_.reach, cleared);
    opened += chosen_.size();
    if (opened > range.size() / 2) return false;
    open(state, chosen_);
  }
  return false;
}

// D of the proof, as a share of the mass. It needs weigh()'s weights.
float Head::mass_in_doubt(Range range, float log_mass, float cut) {
  const float total = kernels_.dot(&weights_[range.begin], ones_.data(), range.size());
  const float* radii = coarse_->radii().data();
  const uint8_t* is_open = is_open_.data();
  float* weights = weights_.data();
  for (size_t token = range.begin; token < range.end; ++token) {
    // The floor keeps the squares clear of slow subnormal numbers.
    const float weight = std::max(weights[token] * radii[token], 1e-15F);
    weights[token] = weight * static_cast<float>(1 - is_open[token]);
  }
  const float squares = kernels_.dot(weights + range.begin, weights + range.begin, range.size());
  return std::sqrt(bound_.budget * squares) * bound_.reach / total +
         bound_.budget * std::exp(cut - log_mass) + 4 * kRounding;
}

Wiped<Scores::Top> Head::top_of(Range range) const {
  Wiped<Scores::Top> top;
  float least = -INFINITY;
  for (Token token = range.begin; token < range.end; ++token) {
    const float logit = logits_[token];
    if (logit <= least) continue;
    top.insert(std::ranges::upper_bound(top, logit, std::greater(), &Scores::Top::logit),
               {token, logit});
    if (top.size() > kTopTokens) top.pop_back();
    if (top.size() == kTopTokens) least = top.back().logit;
  }
  return top;
}

Scores Head::summarise(const State& state, ByteTrie::Node prefix) {
  const Range range = prefixes_.entries(prefix);
  if (has_estimates_ && !coarse_) {
    refine_bounded(state, range);
  } else if (has_estimates_ && !certify(state, range)) {
    ++work_.fallbacks;
    open_rest(state, range);
  }
  Scores scores{.prefix = prefix, .top = top_of(range), .next_bytes = {}};
  for (Scores::Top& entry : scores.top) {
    if (is_open_[entry.token] == 0) open(state, {&entry.token, 1});
    entry.logit = logits_[entry.token];
  }
  std::ranges::stable_sort(scores.top, std::greater(), &Scores::Top::logit);

  scores.log_mass = weigh(range);
  const auto weight_of = [&](Range part, const std::vector<float>& mask) {
    return kernels_.dot(&weights_[part.begin], &mask[part.begin], part.size());
  };
  const float total = weight_of(range, ones_);
  scores.word_end_share = std::min(weight_of(range, ends_word_) / total, 1.F);
  const Range children = prefixes_.children(prefix);
  for (ByteTrie::Node child = children.begin; child < children.end; ++child) {
    const float share = weight_of(prefixes_.entries(child), ones_) / total;
    if (share >= kLeastNextByteShare) scores.next_bytes.push_back({prefixes_.last_byte(child), share});
  }
  return scores;
}

}  // namespace ec
