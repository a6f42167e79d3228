// What the search does differently in a bundle with a dictionary.
//
// With spaces, a token never reaches across a word's end, and the next token shows that a word has
// ended. Without them neither holds: a token may be half a word, or two words and a comma.
#pragma once

#include <cstddef>
#include <string_view>

#include "judge/search/workspace.h"

namespace ec {

// A closing mark of such a script, unless it only parts the items of a list.
bool ends_clause(char32_t code);

// Whether the next token may start before the end of the text, though that ends with a whole piece.
bool may_end_inside_token(const Model& model, std::string_view text);

// The bytes at the end of the typed text that more characters could give other tokens. It is 0 in
// a bundle with no dictionary.
size_t open_size(const Workspace& workspace, std::string_view typed);

// How many bytes of `text` make one word, or one mark. The text may end inside a character.
size_t size_of_first_word(const Dictionary& dictionary, std::string_view typed,
                          std::string_view text);

// That the token after `node` does not go on with the last word of `text`, which the node ends.
double chance_of_word_end(Workspace& workspace, NodeId node, std::string_view text);

}  // namespace ec
