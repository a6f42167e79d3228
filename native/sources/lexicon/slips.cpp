#include "sources/lexicon/slips.h"

#include <algorithm>
#include <cmath>

#include "base/text/utf8.h"

namespace ec {
namespace {

// Bounds the work, and makes a damaged lexicon harmless.
constexpr size_t kMostSteps = 60'000;
constexpr size_t kLongestKey = Slips::kLongestTyped + 4;
constexpr double kNever = 99;
// A cost of 0 means the key itself, also for a touch on the very border.
constexpr double kLeastMiss = 0.05;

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

// Nobody spells a word with a digit or a space. Those come only from a finger that has missed.
bool may_be_spelled(char byte) { return byte != ' ' && (byte < '0' || byte > '9'); }

double cost_of_other_key(const Stroke& stroke, char meant, bool is_first, double haste,
                         const SlipCosts& costs) {
  const auto typed = static_cast<char>(stroke.key);
  double cost = !may_be_spelled(typed) || !may_be_spelled(meant) ? kNever
                : sound_alike(meant, typed)                      ? costs.alike
                                                                 : costs.other;
  if (stroke.is_beside(meant) && !stroke.has_touch) cost = std::min(cost, costs.neighbour);
  if (is_first) cost += costs.at_start;
  const double missed = std::exp(-stroke.misses.at(word_key(meant)));
  return std::max(-std::log(std::exp(-cost) + (stroke.has_touch ? 1 : haste) * missed), kLeastMiss);
}

struct Walk {
  const Lexicon& lexicon;
  const Slips& slips;
  float most;
  bool may_stop;
  Wiped<Meant> found = {};
  size_t steps = 0;

  // NOLINTNEXTLINE(misc-no-recursion): kLongestKey bounds it
  void visit(const ByteTrie::Node& node, const Slips::State& state, size_t depth) {
    const auto all = static_cast<uint32_t>(slips.size());
    const bool stops = may_stop && !lexicon.forms_at(node).empty();
    for (uint32_t used = stops ? 1 : all; depth > 0 && used <= all; ++used) {
      if (state.row[used] <= most) found.push_back({node, state.row[used], used});
    }
    if (depth == kLongestKey) return;
    const Slips::ByKey least = slips.least_steps(state, most);
    for (const char byte : lexicon.trie().next_bytes(node)) {
      if (byte == Lexicon::kFormMark || ++steps > kMostSteps ||
          least[word_key(static_cast<unsigned char>(byte))] > most)
        continue;
      const Slips::State next = slips.step(state, byte);
      if (next.least <= most) visit(*lexicon.trie().child(node, byte), next, depth + 1);
    }
  }
};

}  // namespace

Keying::Keying(std::string_view word, const Keyboard& keyboard, std::span<const Stroke> pressed,
               double own_haste)
    : haste(own_haste) {
  for (size_t end = word.size(); end > 0;
       pressed = pressed.first(pressed.size() - !pressed.empty())) {
    const Character last = character_before(word, end);
    end -= last.size;
    const Text key = key_of(word.substr(end, last.size));
    const Stroke stroke = pressed.empty() ? keyboard.stroke(last.code) : pressed.back();
    for (size_t at = key.size(); at-- > 0;)
      strokes.emplace_back(stroke).key = static_cast<unsigned char>(key[at]);
  }
  std::ranges::reverse(strokes);
}

bool Keying::has_touches() const { return std::ranges::any_of(strokes, &Stroke::has_touch); }

Slips::Slips(const Keying& keying, const SlipCosts& costs, size_t from) : costs_(costs) {
  const auto strokes = std::span(keying.strokes).subspan(from);
  for (const Stroke& stroke : strokes) typed_ += static_cast<char>(stroke.key);
  for (size_t at = 0; at < typed_.size(); ++at) {
    const char letter = typed_[at], before = at > 0 ? typed_[at - 1] : '\0';
    const char after = at + 1 < typed_.size() ? typed_[at + 1] : '\0';
    const bool is_beside = strokes[at].is_beside(before) || strokes[at].is_beside(after);
    const bool is_inside = before != 0 && after != 0;
    insertions_[at] =
        single(letter == before          ? costs.doubled
               : letter == ' '           ? costs.added_near
               : !may_be_spelled(letter) ? (is_beside && is_inside ? costs.added_near : kNever)
               : is_beside || is_vowel(letter) ? costs.added_near
                                               : costs.added);
    auto& row = substitutions_.emplace_back();
    for (size_t key = 0; key < kWordKeys; ++key) {
      const char meant = key == kSpaceKey ? ' ' : static_cast<char>('a' + key);
      row[key] = single(cost_of_other_key(strokes[at], meant, at == 0, keying.haste, costs));
    }
    row[kWordKeys] = single(costs.other);
  }
  insertions_[0] += single(costs.at_start);
}

Slips::State Slips::start() const {
  State state{};
  for (size_t at = 0; at < typed_.size(); ++at) state.row[at + 1] = state.row[at] + insertions_[at];
  return state;
}

Slips::State Slips::step(const State& from, char meant) const {
  State next{{}, from.row, meant, 0};
  const size_t key = word_key(static_cast<unsigned char>(meant));
  const float dropped = single(meant == from.last ? costs_.undoubled : costs_.dropped);
  next.least = next.row[0] = from.row[0] + dropped + single(costs_.at_start);
  for (size_t at = 0; at < typed_.size(); ++at) {
    float cost = std::min({from.row[at + 1] + dropped, next.row[at] + insertions_[at],
                           from.row[at] + (typed_[at] == meant ? 0 : substitutions_[at][key])});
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

Slips::ByKey Slips::least_steps(const State& from, float most) const {
  ByKey least;
  least.fill(from.least + single(costs_.dropped));
  const auto allow = [&](char meant) { least[word_key(static_cast<unsigned char>(meant))] = 0; };
  allow(from.last);
  for (size_t at = 0; at < typed_.size(); ++at) {
    if (at > 0 && typed_[at] == from.last) allow(typed_[at - 1]);
    const float so_far = from.row[at];
    if (so_far > most) continue;
    const ByKey own = substitutions_[at];
    for (size_t key = 0; key < least.size(); ++key)
      least[key] = std::min(least[key], so_far + own[key]);
    allow(typed_[at]);
    if (so_far + single(costs_.swapped) <= most) allow(typed_[at + 1]);
  }
  return least;
}

Slips::Costs Slips::costs_of(std::string_view key) const {
  State state = start();
  float begun = INFINITY;
  for (const char byte : key) begun = std::min(begun, cost(state = step(state, byte)));
  return {cost(state), begun};
}

Wiped<Meant> find_meant(const Lexicon& lexicon, const Slips& slips, float most, bool may_stop) {
  Walk walk{lexicon, slips, most, may_stop};
  if (!lexicon.is_empty()) walk.visit(ByteTrie::kRoot, slips.start(), 0);
  return std::move(walk.found);
}

}  // namespace ec
