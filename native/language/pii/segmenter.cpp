#include "language/pii/segmenter.h"

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/pii/topics.h"

namespace ec::pii {
namespace {

// A line of this many bytes was probably broken by a mailer, not by its writer.
constexpr size_t kWrappedLine = 55;
constexpr size_t kLongestAbbreviation = 3;  // characters

bool is_lower(char32_t code) {
  return is_letter(code) && !is_upper(code) && code < 0x530;  // Latin, Greek and Cyrillic
}

// "St.", "ул." and the "9." of a German date, but not "it." or "Bob.".
bool ends_in_abbreviation(std::string_view text) {
  text = tail_of(text, 4 * (kLongestAbbreviation + 1));
  const std::string_view word = text.substr(last_word_start(text));
  if (word.empty() || word.size() > 2 * kLongestAbbreviation) return false;
  const char32_t first = character_at(word, 0).code;
  if (first < 0x80 && word.size() > (is_lower(first) ? kLongestAbbreviation : 2)) return false;
  return !read_terms(word).front().is(Term::kEveryday);
}

// Whether the mark that `text` ends in ends a sentence, given what follows.
bool ends_at_mark(std::string_view text, std::string_view rest) {
  const Character mark = character_before(text, text.size());
  if (mark.code > 0x7F || rest.starts_with('\n')) return true;
  if (!rest.starts_with(' ') || is_lower(character_at(trimmed(head_of(rest, 8)), 0).code)) {
    return false;
  }
  return mark.code != '.' || !ends_in_abbreviation(text.substr(0, text.size() - 1));
}

bool ends_at_break(std::string_view line, std::string_view rest) {
  const std::string_view next = trimmed(head_of(rest, 16).substr(0, head_of(rest, 16).find('\n')));
  if (line.empty() || next.empty() || line.ends_with(':')) return true;
  return line.size() < kWrappedLine &&
         !(count_words(line) > 3 && is_lower(character_at(next, 0).code));
}

}  // namespace

Wiped<std::string_view> sentences_of(std::string_view text) {
  Wiped<std::string_view> sentences;
  size_t begin = 0, line = 0;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    at += size;
    bool ends = at == text.size();
    if (code == '\n') {
      ends = ends || ends_at_break(trimmed(text.substr(line, at - line)), text.substr(at));
      line = at;
    } else if (!is_word_character(code) && ends_sentence(code)) {
      ends = ends || ends_at_mark(text.substr(0, at), text.substr(at));
    }
    if (!ends) continue;
    const std::string_view sentence = trimmed(text.substr(begin, at - begin));
    if (!sentence.empty()) sentences.push_back(sentence);
    begin = at;
  }
  return sentences;
}

}  // namespace ec::pii
