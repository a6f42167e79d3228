// How a word comes to be typed otherwise than it is spelled.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "engine/bundle/fitted.h"
#include "sources/lexicon/keyboard.h"
#include "sources/lexicon/lexicon.h"

namespace ec {

// How a word was typed.
struct Keying {
  // `pressed` are the strokes of its last characters, as far as they are known.
  Keying(std::string_view word, const Keyboard& keyboard, std::span<const Stroke> pressed = {},
         double haste = 0);

  bool has_touches() const;
  bool operator==(const Keying&) const = default;

  Strokes strokes;  // one for each byte of its key, and with that byte as its `key`
  double haste;     // the chance that the writer misses keys as often as thumbs do
};

// A weighted automaton that reads the key of a meant word, byte by byte. Its cost is the negative
// logarithm of the chance that those bytes were typed so.
class Slips {
 public:
  static constexpr size_t kLongestTyped = 24;

  struct State {
    using Row = std::array<float, kLongestTyped + 1>;  // by how many strokes are used up
    Row row;
    Row earlier;
    char last = 0;
    float least = 0;  // no longer word can cost less
  };

  // For the strokes from `from` on, which are 1 to kLongestTyped. The costs must outlive it.
  Slips(const Keying& keying, const SlipCosts& costs, size_t from = 0);

  State start() const;
  State step(const State& from, char meant) const;
  // For each word key, and then for any other byte: after a step with it, `least` is at least this
  // much, or else over `most`. It is far quicker than the steps, most of which lead nowhere.
  using ByKey = std::array<float, kWordKeys + 1>;
  ByKey least_steps(const State& from, float most) const;
  // If the word, or what is typed of it, ends here.
  float cost(const State& state) const { return state.row[typed_.size()]; }
  // That this stroke was meant for the space bar.
  float cost_as_space(size_t at) const { return substitutions_[at][kSpaceKey]; }
  size_t size() const { return typed_.size(); }

  struct Costs {
    float whole;  // if it was typed to its end
    float begun;  // if its end may still be to come
  };
  Costs costs_of(std::string_view key) const;

 private:
  Text typed_;
  const SlipCosts& costs_;
  // Of each stroke.
  State::Row insertions_{};
  Wiped<ByKey> substitutions_;
};

// A place in the lexicon that the strokes may stand for.
struct Meant {
  ByteTrie::Node node;
  float cost;
  uint32_t strokes;  // how many of them it uses
};

// All that cost at most `most`. With `may_stop`, also the words that use only the first strokes.
Wiped<Meant> find_meant(const Lexicon& lexicon, const Slips& slips, float most,
                        bool may_stop = false);

}  // namespace ec
