// The numbers and identifiers of a mail. They are copied whole and exactly, or not at all.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/wiped.h"

namespace ec {

constexpr size_t kLongestLiteral = 48;  // bytes

struct Literal {
  Text text;        // with its sign, as in "#48213" and "$4.5 million"
  Text month = {};  // of the date that it is part of
  bool operator==(const Literal&) const = default;
};

bool has_digit(std::string_view text);
// Whether a word has a digit, or a capital after a small letter.
bool is_literal(std::string_view word);

// The text is normalised, and has nothing that is withheld.
Wiped<Literal> find_literals(std::string_view text);

struct LiteralRest {
  const Literal* literal;
  std::string_view rest;
  size_t begun;  // the bytes of it that are typed
};
// Those that the typed text ends in the start of. Where it ends between words, that is all numbers.
// One that is typed in full is among them, with no rest.
Wiped<LiteralRest> literals_after(std::span<const Literal> literals, std::string_view typed);

}  // namespace ec
