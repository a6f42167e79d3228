#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/trie/byte_trie.h"

namespace ec {

// The entries of native/language/words/NAME.txt, which the build compiles in: one a line, without
// blank lines and lines that start with '#'.
std::vector<std::string> built_in_words(std::string_view name);
// Those under the line "[SECTION]".
std::vector<std::string> built_in_section(std::string_view name, std::string_view section);

// A trie of the words, normalised and with their case folded.
ByteTrie word_trie(std::span<const std::string> words);

}  // namespace ec
