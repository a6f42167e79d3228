#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/text/tokenizer.h"
#include "base/trie/byte_trie.h"

namespace ec {

// One way for tokens to spell the fragment: some whole ones, then any that starts with the rest.
struct Cut {
  Tokens path;
  ByteTrie::Node rest;
  size_t rest_size;
  bool is_usual;      // the path starts the fragment's own tokens
  double weight = 1;  // the chance of the typed letters, where these tokens have another case
};

// How much of a suggestion is put in capitals.
enum class Capitals : uint8_t { kNone, kWord, kAll };

// Typed text as the model sees it.
struct Prompt {
  Tokens settled;      // no further key can change these
  Wiped<Cut> cuts;     // the usual first, by their paths' lengths; none if the fragment is too long
  Text fragment = {};  // what the first cut spells
  Capitals capitals = Capitals::kNone;
  Text read =
      {};  // with kAll, the typed text in the case that the tokens have, and of the same size
};

// `typed` is normalised, and either all of the text or at least its last kTypedBytes - 3 bytes.
// With `keys_ahead`, the window starts where it will once that many more bytes are typed.
// In an unspaced script the fragment is the last `open_size` bytes, or else the last character.
Prompt read_prompt(const Tokenizer& tokenizer, const ByteTrie& prefixes, std::string_view typed,
                   size_t keys_ahead = 0, size_t open_size = 0, RecentPretokens* recent = nullptr);

// For a text that `tokens` spell, and whose last piece is whole. It has a fragment only where it
// ends in a mark that may be the start of a longer token.
Prompt prompt_after(const Tokenizer& tokenizer, const ByteTrie& prefixes, Tokens tokens);

// Whether `lead` is one mark that the tokenizer cuts together with the word after it, as in "(see".
bool is_joined_lead(const Tokenizer& tokenizer, std::string_view lead);

// Adds the cuts of another spelling of the last word, if that word is the whole fragment.
void add_cuts(const Tokenizer& tokenizer, const ByteTrie& prefixes, Prompt& prompt, bool has_space,
              std::string_view word, double weight);

// The window's tokens with `text` written at the cursor. `prompt` is that of `typed`, and has a
// cut.
Tokens tokens_with(const Tokenizer& tokenizer, const Prompt& prompt, std::string_view typed,
                   std::string_view text);

// Where the window starts, at most `most_bytes` from the end.
//
// Of the places between 5/9 of that and all of it, it is the one whose text has the least hash,
// so it depends on no history, and moves only every 200 bytes or so.
size_t window_start(std::string_view typed, size_t most_bytes, size_t keys_ahead = 0);

}  // namespace ec
