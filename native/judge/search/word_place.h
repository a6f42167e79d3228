// The typed text, cut before its last word.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "judge/search/scene.h"
#include "sources/lexicon/slips.h"

namespace ec {

struct WordPlace {
  std::string_view before;
  std::string_view begun;  // the word so far, with the space before it
  NodeId node;             // that has read `before`

  bool is_in_compound() const {
    return before.ends_with('-') && !begun.empty() && !begun.starts_with(' ');
  }
};

// The window's tokens with `text` at the cursor, less the last `cut` bytes of the typed text.
// None if the window does not reach back so far.
std::optional<Tokens> tokens_of(const Scene& scene, size_t cut, std::string_view text = {});

// None if the model has yet to read up to `begin`; `missing` then says what.
std::optional<WordPlace> find_place(const Scene& scene, size_t begin,
                                    std::vector<MissingNodes>& missing);

// Whether it ends in a number, a code, a possessive, or a part of a path or an address.
bool is_no_plain_word(std::string_view typed);
// After a small letter, as in "iPhone".
bool has_inner_capital(std::string_view word);

// As in Keying. It goes by how many of the last words stand corrected.
double haste_of(const Presses* presses);
// Of the word that ends the typed text.
Keying keying_at_cursor(const Query& query);

}  // namespace ec
