// Word boundaries in normalised text.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/wiped.h"

namespace ec {

// Word characters, with the apostrophes between them. An unspaced character is a word alone.
struct Word {
  size_t begin;
  size_t end;
  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// The words of text[from, end of text).
Wiped<Word> find_words(std::string_view text, size_t from = 0);

// The end of the word that starts at `at`; `at` if none does.
size_t word_end(std::string_view text, size_t at);

// Where the word that the text ends in starts; text.size() if it ends in none. A last apostrophe
// counts as part of it.
size_t last_word_start(std::string_view text);

// Whether `text` would join a word that stands just before it.
bool continues_word(std::string_view text);

bool ends_sentence(char32_t code);
// A sentence's end, or a pause inside it.
bool is_closing_punctuation(char32_t code);

// Whether the phrase stands in the text as whole words.
bool has_phrase(std::string_view text, std::string_view phrase);

// What follows the last line break.
std::string_view last_line(std::string_view text);
// What follows the last line break or end of a sentence, and the spaces after that.
std::string_view last_sentence(std::string_view text);

std::string_view trimmed(std::string_view text);
// Without their breaks. There is always one more line than there are breaks.
Wiped<std::string_view> lines_of(std::string_view text);

}  // namespace ec
