// The one word segmenter, for normalised text.
//
// A word is a run of letters, marks and digits, with the apostrophes and zero-width joiners between
// them. Where a script has no spaces, each character counts as a word, together with the marks and
// vowel signs that cannot stand without it. dictionary.h joins those, in a bundle that has one.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/wiped.h"

namespace ec {

struct Word {
  size_t begin;
  size_t end;
  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

// Whether two adjacent characters are of one word. Neither may be an apostrophe or a joiner.
bool are_of_one_word(char32_t first, char32_t second);
// Whether a word can have more characters after this one.
bool may_have_more(char32_t last);
// Whether this character ends a word before it, as far as it alone can tell.
bool ends_word_before(char32_t next);
// Whether a word has characters on both sides of `at`.
bool splits_word(std::string_view text, size_t at);

// The words of text[from, end of text).
Wiped<Word> find_words(std::string_view text, size_t from = 0);

// The end of the word that starts at `at`; `at` if none does.
size_t word_end(std::string_view text, size_t at);

// Where the word that the text ends in starts; text.size() if it ends in none that may have more
// characters. A last apostrophe counts as part of it.
size_t last_word_start(std::string_view text);

// Whether `text` would join a word that stands just before it.
bool continues_word(std::string_view text);

// What a writer takes with one key: a word with the white space before it and any symbols that
// cling to it, as in " e-mail", or one mark of closing punctuation. The pieces join to the text.
Wiped<std::string_view> pieces_of(std::string_view text);
// The same, with no cut between two characters of an unspaced script where `joins(at)`.
Wiped<std::string_view> joined_pieces(std::string_view text,
                                      const std::function<bool(size_t)>& joins);
// The pieces, less the marks that close a word. `max_words` limits this.
size_t count_words(std::string_view text);
size_t count_words_among(const Wiped<std::string_view>& pieces);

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

// All of the text if it has no white space.
std::string_view after_last_space(std::string_view text);

}  // namespace ec
