#include "engine/model/head.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/text/utf8.h"
#include "base/text/words.h"

namespace ec {
namespace {

// Up to this many rows are all scored, whatever the mode: the tokens of a begun word.
constexpr size_t kExactRows = 4096;
constexpr Token kBlock = 64;  // rows that a scan can pass over at once
constexpr size_t kKeptScores = 24;
constexpr float kLeastNextByteShare = 0.004F;
// Among logits of up to this size, float32 rounds by less than kRounding.
constexpr float kLargestLogit = 500;
constexpr float kRounding = 5e-4F;

bool starts_outside_word(std::string_view piece) {
  if (piece.empty()) return true;
  const char32_t code = character_at(piece, 0).code;
  return code != kReplacement && ends_word_before(code);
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
    ends_word_.push_back(starts_outside_word(piece) ? 1 : 0);
  }
  if (mode == VocabularyMode::kCertified && CoarseTable::is_in(bundle)) {
    coarse_.emplace(bundle, table_, kernels);
  }
}

HeadWork Head::take_work() { return std::exchange(work_, {}); }

void Head::wipe_scratch() {
  weighed_.reset();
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
  refine(distribution.state, prefixes_.entries(prefix));
  distribution.scores.push_back(summarise(distribution.state, prefix));
  if (prefix == ByteTrie::kRoot) {
    ++work_.calls;
    // A typed space asks for most of the vocabulary again. Where one is likely, use these logits.
    const auto is_likely_space = [](auto next) { return next.byte == ' ' && next.share > 0.2F; };
    if (std::ranges::any_of(distribution.scores.back().next_bytes, is_likely_space)) {
      if (coarse_) refine(distribution.state, prefixes_.entries(*space_));
      distribution.scores.push_back(summarise(distribution.state, *space_));
    }
  }
  const std::chrono::nanoseconds taken = std::chrono::steady_clock::now() - began;
  work_.nanoseconds += static_cast<uint64_t>(taken.count());
}

void Head::start(const State& state, Range range) {
  weighed_.reset();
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
  if (tokens.empty()) return;
  weighed_.reset();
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
  if (weighed_ && weighed_->begin == range.begin && weighed_->end == range.end) return log_mass_;
  const float* logits = &logits_[range.begin];
  const float peak = kernels_.largest(logits, range.size());
  mass_ = kernels_.exponentiate(logits, range.size(), peak, &weights_[range.begin]);
  weighed_ = range;
  return log_mass_ = peak + std::log(mass_);
}

// Sets chosen_ to the closed rows whose estimate, plus `reach` radii, comes up to the cut.
void Head::choose_above(Range range, const float* radii, float reach, float cut) {
  std::array<uint32_t, 2048> places;
  chosen_.clear();
  for (size_t first = range.begin; first < range.end; first += places.size()) {
    const size_t size = std::min<size_t>(places.size(), range.end - first);
    const size_t count =
        kernels_.find_above(&logits_[first], radii + first, size, reach, cut, places.data());
    for (const uint32_t place : std::span(places).first(count)) {
      if (is_open_[first + place] == 0) chosen_.push_back(static_cast<Token>(first + place));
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
  // Most of kEpsilon is for the few rows that could be at their bounds.
  float depth = std::log(1.25F * bound_.budget / kEpsilon);
  float cleared = INFINITY;  // no closed row's bound comes up to this
  size_t opened = 0;
  for (int round = 0; round < 12; ++round) {
    const float log_mass = weigh(range);
    if (!(std::abs(log_mass) < kLargestLogit)) return false;
    const float last_of_top = top_of(range).back().logit - kRounding;
    if (cleared <= last_of_top) {
      if (uncertain_mass(range, cleared) <= kEpsilon) return true;
      depth += 0.5F;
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

// D of the proof, as a share of the mass that was last weighed.
float Head::uncertain_mass(Range range, float cut) const {
  const float* radii = coarse_->radii().data();
  std::array<float, 512> errors;
  float squares = 0;
  for (size_t first = range.begin; first < range.end; first += errors.size()) {
    const size_t count = std::min<size_t>(errors.size(), range.end - first);
    for (size_t i = 0; i < count; ++i) {
      // The small addition keeps the squares clear of slow subnormal numbers.
      const float error = weights_[first + i] * radii[first + i] + 1e-15F;
      errors[i] = error * static_cast<float>(1 - is_open_[first + i]);
    }
    squares += kernels_.dot(errors.data(), errors.data(), count);
  }
  return std::sqrt(bound_.budget * squares) * bound_.reach / mass_ +
         bound_.budget * std::exp(cut - log_mass_) + 4 * kRounding;
}

Wiped<Scores::Top> Head::top_of(Range range) const {
  // No token of the top is below the peaks of as many blocks, so few blocks need a closer look.
  Wiped<float> peaks;
  peaks.reserve(range.size() / kBlock + 1);
  for (Token first = range.begin; first < range.end; first += kBlock) {
    peaks.push_back(kernels_.largest(&logits_[first], std::min(kBlock, range.end - first)));
  }
  float least = -INFINITY;
  if (peaks.size() >= kTopTokens) {
    std::array<float, kTopTokens> highest{};
    std::ranges::partial_sort_copy(peaks, highest, std::greater());
    least = std::nextafter(highest.back(), -INFINITY);
  }
  Wiped<Scores::Top> top;
  top.reserve(kTopTokens + 1);
  for (Token first = range.begin; first < range.end; first += kBlock) {
    if (peaks[(first - range.begin) / kBlock] <= least) continue;
    const Token end = std::min(first + kBlock, range.end);
    for (Token token = first; token < end; ++token) {
      const float logit = logits_[token];
      if (logit <= least) continue;
      top.insert(std::ranges::upper_bound(top, logit, std::greater(), &Scores::Top::logit),
                 {token, logit});
      if (top.size() > kTopTokens) top.pop_back();
      if (top.size() == kTopTokens) least = top.back().logit;
    }
  }
  return top;
}

void Head::refine(const State& state, Range range) {
  if (has_estimates_ && !coarse_) {
    refine_bounded(state, range);
  } else if (has_estimates_ && !certify(state, range)) {
    ++work_.fallbacks;
    open_rest(state, range);
  }
}

Scores Head::summarise(const State& state, ByteTrie::Node prefix) {
  const Range range = prefixes_.entries(prefix);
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
  scores.word_end_share = std::min(weight_of(range, ends_word_) / mass_, 1.F);
  prefixes_.for_each_child(prefix, [&](char byte, const ByteTrie::Node& child) {
    const float share = weight_of(prefixes_.entries(child), ones_) / mass_;
    if (share >= kLeastNextByteShare) scores.next_bytes.push_back({byte, share});
  });
  return scores;
}

}  // namespace ec
