// How a word comes to be typed otherwise than it is spelled.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "engine/bundle/fitted.h"
#include "sources/lexicon/keyboard.h"
#include "sources/lexicon/lexicon.h"

namespace ec {

// A weighted automaton that reads the key of a meant word, byte by byte. Its cost is the negative
// logarithm of the chance that those bytes were typed as `typed`.
class Slips {
 public:
  static constexpr size_t kLongestTyped = 24;

  struct State {
    using Row = std::array<float, kLongestTyped + 1>;  // by how much of `typed` is used up
    Row row;
    Row earlier;
    char last = 0;
    float least = 0;  // no longer word can cost less
  };

  // `typed` is a key of 1 to kLongestTyped bytes. The arguments must outlive it.
  Slips(std::string_view typed, const Keyboard& keyboard, const SlipCosts& costs);

  State start() const;
  State step(const State& from, char meant) const;
  // If the word, or what is typed of it, ends here.
  float cost(const State& state) const { return state.row[typed_.size()]; }

  struct Costs {
    float whole;  // if it was typed to its end
    float begun;  // if its end may still be to come
  };
  Costs costs_of(std::string_view key) const;

 private:
  float substitution(char meant, size_t at) const;

  std::string_view typed_;
  const Strokes strokes_;
  const SlipCosts& costs_;
  State::Row insertions_{};  // of each typed letter
};

// A place in the lexicon that the typed letters may stand for.
struct Meant {
  ByteTrie::Node node;
  float cost;
};

// All that cost at most `most`.
Wiped<Meant> find_meant(const Lexicon& lexicon, const Slips& slips, float most);

}  // namespace ec
