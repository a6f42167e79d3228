#include "judge/ranking/phrasing.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace ec {
namespace {

template <class Test>
std::optional<size_t> surest(std::span<const Option> options, const Test& passes) {
  // What people expect at a place goes before what is merely likelier.
  const auto rank = [&](size_t at) {
    return std::pair(options[at].is_customary, options[at].confidence);
  };
  std::optional<size_t> best;
  for (size_t at = 0; at < options.size(); ++at) {
    if ((!best || rank(at) > rank(*best)) && passes(at)) best = at;
  }
  return best;
}

}  // namespace

Phrasing::Phrasing(const Gate& gate, std::span<const Option> firsts)
    : gate_(gate), firsts_(firsts) {
  start();
}

void Phrasing::start() {
  cut(0);
  while (shown_ == 0 && !is_growing_) {
    steps_.clear();
    const auto first = surest(firsts_, [&](size_t at) {
      return gate_.opens(firsts_[at]) && std::ranges::find(tried_, at) == tried_.end();
    });
    if (!first) return;
    tried_.push_back(*first);
    add(*first, firsts_[*first]);
  }
}

void Phrasing::add(size_t choice, const Option& whole) {
  steps_.push_back({choice, whole});
  if (!gate_.is_too_short(whole.length) && (steps_.size() == 1 || gate_.may_end(whole)))
    shown_ = steps_.size();
  is_growing_ = !whole.ends_phrase;
}

void Phrasing::extend(std::span<const Option> options) {
  const Option so_far = steps_.back().whole;
  const auto next = surest(options, [&](size_t at) { return gate_.extends(so_far, options[at]); });
  is_growing_ = false;
  if (next) {
    Option whole = options[*next];
    whole.confidence *= so_far.confidence;
    whole.length += so_far.length;
    whole.words += so_far.words;
    whole.starts_with_space = so_far.starts_with_space;
    add(*next, whole);
  }
  if (shown_ == 0 && !is_growing_) start();
}

void Phrasing::cut(size_t count) {
  steps_.resize(std::min(count, steps_.size()));
  shown_ = std::min(shown_, count);
  if (shown_ > 0 && gate_.is_too_short(steps_[shown_ - 1].whole.length)) shown_ = 0;
  is_growing_ = false;
}

}  // namespace ec
