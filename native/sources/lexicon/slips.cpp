#include "sources/lexicon/slips.h"

#include <algorithm>
#include <cmath>

namespace ec {
namespace {

// Bounds the work, and makes a damaged lexicon harmless.
constexpr size_t kMostSteps = 40'000;
constexpr size_t kLongestKey = Slips::kLongestTyped + 4;

bool is_vowel(char letter) {
  return std::string_view("aeiouy").find(letter) != std::string_view::npos;
}

bool sound_alike(char one, char other) {
  if (is_vowel(one)) return is_vowel(other);
  const auto has_both = [&](std::string_view group) {
    return group.find(one) != group.npos && group.find(other) != group.npos;
  };
  return has_both("csk") || has_both("sz") || has_both("mn") || has_both("dt") || has_both("gj") ||
         has_both("fv") || has_both("bp") || has_both("kq");
}

float single(double cost) { return static_cast<float>(cost); }

struct Walk {
  const ByteTrie& trie;
  const Slips& slips;
  float most;
  Wiped<Meant> found = {};
  size_t steps = 0;

  // NOLINTNEXTLINE(misc-no-recursion): kLongestKey bounds it
  void visit(const ByteTrie::Node& node, const Slips::State& state, size_t depth) {
    if (depth > 0 && slips.cost(state) <= most) found.push_back({node, slips.cost(state)});
    if (depth == kLongestKey) return;
    // NOLINTNEXTLINE(misc-no-recursion)
    trie.for_each_child(node, [&](char byte, const ByteTrie::Node& child) {
      if (byte == Lexicon::kFormMark || ++steps > kMostSteps) return;
      const Slips::State next = slips.step(state, byte);
      if (next.least <= most) visit(child, next, depth + 1);
    });
  }
};

}  // namespace

Slips::Slips(std::string_view typed, const Keyboard& keyboard, const SlipCosts& costs)
    : typed_(typed), strokes_(keyboard.strokes(typed)), costs_(costs) {
  for (size_t at = 0; at < typed.size(); ++at) {
    const char letter = typed[at], before = at > 0 ? typed[at - 1] : '\0';
    const char after = at + 1 < typed.size() ? typed[at + 1] : '\0';
    const bool is_beside = strokes_[at].is_beside(before) || strokes_[at].is_beside(after);
    insertions_[at] = single(letter == before                ? costs.doubled
                             : is_beside || is_vowel(letter) ? costs.added_near
                                                             : costs.added);
  }
  insertions_[0] += single(costs.at_start);
}

float Slips::substitution(char meant, size_t at) const {
  const char letter = typed_[at];
  if (letter == meant) return 0;
  const double cost = strokes_[at].is_beside(meant) ? costs_.neighbour
                      : sound_alike(meant, letter)  ? costs_.alike
                                                    : costs_.other;
  return single(at == 0 ? cost + costs_.at_start : cost);
}

Slips::State Slips::start() const {
  State state{};
  for (size_t at = 0; at < typed_.size(); ++at) state.row[at + 1] = state.row[at] + insertions_[at];
  return state;
}

Slips::State Slips::step(const State& from, char meant) const {
  State next{{}, from.row, meant, 0};
  const float dropped = single(meant == from.last ? costs_.undoubled : costs_.dropped);
  next.least = next.row[0] = from.row[0] + dropped + single(costs_.at_start);
  for (size_t at = 0; at < typed_.size(); ++at) {
    float cost = std::min(from.row[at + 1] + dropped, next.row[at] + insertions_[at]);
    if (from.row[at] < cost) cost = std::min(cost, from.row[at] + substitution(meant, at));
    if (at > 0 && typed_[at] == from.last && typed_[at - 1] == meant) {
      cost = std::min(cost, from.earlier[at - 1] + single(costs_.swapped));
    }
    // This letter may be the first of two that were swapped.
    if (at > 0 && typed_[at] == meant)
      next.least = std::min(next.least, from.row[at - 1] + single(costs_.swapped));
    next.least = std::min(next.least, next.row[at + 1] = cost);
  }
  return next;
}

Slips::Costs Slips::costs_of(std::string_view key) const {
  State state = start();
  float begun = INFINITY;
  for (const char byte : key) begun = std::min(begun, cost(state = step(state, byte)));
  return {cost(state), begun};
}

Wiped<Meant> find_meant(const Lexicon& lexicon, const Slips& slips, float most) {
  Walk walk{lexicon.trie(), slips, most};
  if (!lexicon.is_empty()) walk.visit(ByteTrie::kRoot, slips.start(), 0);
  return std::move(walk.found);
}

}  // namespace ec
