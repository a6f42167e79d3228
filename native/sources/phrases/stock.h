// Stock phrases: everyday runs of words, with how often mail has each start of one.
//
// They write nothing themselves. They keep an unlikely word in the search, tell the ranker that
// it was expected, and let a tail run on to a phrase's end.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/string_map.h"
#include "base/wiped.h"
#include "engine/bundle/bundle.h"

namespace ec {

// What the stock phrases say of a suggestion.
struct StockFit {
  double share = 0;    // of the mail that has come as far, the part that goes on so; 0 if none does
  double rival = 0;    // the greatest share of another first word
  size_t matched = 0;  // the units of the phrase that stand before it
  bool ends_phrase = false;

  // Whether so much of a phrase is written that nearly all mail goes on with this word.
  bool is_settled() const;
};

class Stock {
 public:
  Stock() = default;
  // Empty where the bundle has none.
  explicit Stock(const Bundle& bundle);

  // Both texts are normalised, and `text` ends with a word or a mark.
  StockFit fit(std::string_view typed, std::string_view text) const;
  // Whether so much of a phrase is written that nearly all mail goes on with the same word. The
  // typed text ends with a whole word.
  bool has_settled_word(std::string_view typed) const;
  // What the phrases expect beyond the cursor, up to the end of a word, in lower case.
  Wiped<Text> expected(std::string_view typed) const;

 private:
  struct Next {
    std::string unit;
    double count;
    bool ends_phrase;
  };
  struct Start {
    double count = 0;
    std::vector<Next> next;
  };
  struct Option {
    const Next* next;
    double share;
    size_t matched;
  };

  bool add(std::string_view line);
  // Of the longest start of a phrase that `before` ends in, and that can go on with `begun`.
  Wiped<Option> options(std::string_view before, std::string_view begun) const;

  StringMap<Start> starts_;
};

}  // namespace ec
