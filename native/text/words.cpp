#include "text/words.h"

#include "text/unicode.h"
#include "text/utf8.h"

namespace ec {
namespace {

bool joins(char32_t code) { return is_word_character(code) && !is_unspaced(code); }

}  // namespace

size_t word_end(std::string_view text, size_t at) {
  const Character first = character_at(text, at);
  if (!is_word_character(first.code)) return at;
  at += first.size;
  while (!is_unspaced(first.code)) {
    const Character next = character_at(text, at);
    const bool bridges = is_apostrophe(next.code) && joins(character_at(text, at + next.size).code);
    if (!joins(next.code) && !bridges) break;
    at += next.size;
  }
  return at;
}

Wiped<Word> find_words(std::string_view text, size_t from) {
  Wiped<Word> words;
  for (size_t at = from; at < text.size();) {
    const size_t end = word_end(text, at);
    if (end > at) words.push_back({at, end});
    at = end > at ? end : at + character_at(text, at).size;
  }
  return words;
}

size_t last_word_start(std::string_view text) {
  size_t at = text.size();
  while (true) {
    const Character last = character_before(text, at);
    const bool bridges =
        is_apostrophe(last.code) && joins(character_before(text, at - last.size).code);
    if (!joins(last.code) && !bridges) return at;
    at -= last.size;
  }
}

bool continues_word(std::string_view text) {
  const Character first = character_at(text, 0);
  return is_word_character(is_apostrophe(first.code) ? character_at(text, first.size).code
                                                     : first.code);
}

bool ends_sentence(char32_t code) {
  return std::u32string_view(U".?!。？！؟।").find(code) != std::u32string_view::npos;
}

bool is_closing_punctuation(char32_t code) {
  return ends_sentence(code) ||
         std::u32string_view(U",;，、；،").find(code) != std::u32string_view::npos;
}

bool has_phrase(std::string_view text, std::string_view phrase) {
  if (phrase.empty()) return false;
  for (size_t at = text.find(phrase); at != text.npos; at = text.find(phrase, at + 1)) {
    const bool starts_word = !is_word_character(character_before(text, at).code);
    if (starts_word && !continues_word(text.substr(at + phrase.size()))) return true;
  }
  return false;
}

std::string_view last_line(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

std::string_view last_sentence(std::string_view text) {
  size_t start = text.size();
  for (Character last; (last = character_before(text, start)).size > 0; start -= last.size) {
    if (last.code == '\n' || ends_sentence(last.code)) break;
  }
  while (start < text.size() && text[start] == ' ') ++start;
  return text.substr(start);
}

std::string_view trimmed(std::string_view text) {
  while (is_space(character_at(text, 0).code)) text.remove_prefix(character_at(text, 0).size);
  for (Character last; is_space((last = character_before(text, text.size())).code);) {
    text.remove_suffix(last.size);
  }
  return text;
}

Wiped<std::string_view> lines_of(std::string_view text) {
  Wiped<std::string_view> lines;
  for (size_t begin = 0; begin <= text.size(); begin += lines.back().size() + 1) {
    lines.push_back(text.substr(begin, text.find('\n', begin) - begin));
  }
  return lines;
}

}  // namespace ec
