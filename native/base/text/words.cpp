#include "base/text/words.h"

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

// It is part of a word only between two of the word's characters.
bool is_bridge(char32_t code) { return is_apostrophe(code) || code == 0x200C || code == 0x200D; }

// Marks, and the Thai and Lao vowels that are written after their consonant.
bool clings_to_previous(char32_t code) { return is_mark(code) || is_one_of(code, U"ะาำๅະາຳ"); }
// The vowels that are written before it, and the Burmese and Khmer signs that stack consonants.
bool clings_to_next(char32_t code) { return is_one_of(code, U"เแโใไເແໂໃໄ\u1039\u17D2"); }

// The size of the character at `at` if it goes on with a word that has `last` so far, else 0.
size_t step_in_word(char32_t last, std::string_view text, size_t at) {
  const Character next = character_at(text, at);
  if (!is_bridge(next.code)) return are_of_one_word(last, next.code) ? next.size : 0;
  const Character beyond = character_at(text, at + next.size);
  return is_spaced(last) && is_spaced(beyond.code) ? next.size + beyond.size : 0;
}

bool is_ascii_word_byte(char byte) {
  const auto code = static_cast<uint8_t>(byte);
  return (code | 0x20U) - 'a' < 26 || code - unsigned{'0'} < 10;
}

bool is_gap(char32_t code) { return code == ' ' || code == '\n'; }

// The marks of "4,950" and "Node.js" close nothing.
bool closes(char32_t code, char32_t next) {
  return is_closing_punctuation(code) && !(is_one_of(code, U".,") && is_spaced(next));
}

// Between two characters of which neither is closing punctuation.
bool starts_word_piece(char32_t previous, char32_t code) {
  if (is_gap(previous) || is_gap(code)) return !is_gap(previous);
  return is_word_character(previous) && is_word_character(code) && !are_of_one_word(previous, code);
}

}  // namespace

bool are_of_one_word(char32_t first, char32_t second) {
  if (!is_word_character(first) || !is_word_character(second)) return false;
  if (!is_unspaced(first) && !is_unspaced(second)) return true;
  return is_unspaced(second) && (clings_to_previous(second) || clings_to_next(first));
}

bool may_have_more(char32_t last) {
  return is_word_character(last) && !is_chinese_or_japanese(last);
}

bool ends_word_before(char32_t next) {
  if (is_bridge(next)) return false;
  return !is_word_character(next) || (is_unspaced(next) && !clings_to_previous(next));
}

bool splits_word(std::string_view text, size_t at) {
  const Character last = character_before(text, at);
  if (is_bridge(last.code)) at -= last.size;
  return step_in_word(character_before(text, at).code, text, at) > 0;
}

size_t word_end(std::string_view text, size_t at) {
  const Character first = character_at(text, at);
  for (size_t size = is_word_character(first.code) ? first.size : 0; size > 0;) {
    at += size;
    // Most words need no decoding.
    if (is_ascii_word_byte(text[at - 1])) {
      while (at < text.size() && is_ascii_word_byte(text[at])) ++at;
      if (const char32_t next = character_at(text, at).code; next < 0x80 && !is_bridge(next)) break;
    }
    size = step_in_word(character_before(text, at).code, text, at);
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
  const Character last = character_before(text, at);
  const bool is_open = is_bridge(last.code) ? is_spaced(character_before(text, at - last.size).code)
                                            : may_have_more(last.code);
  if (!is_open) return at;
  at -= last.size;
  if (is_bridge(last.code)) at -= character_before(text, at).size;
  while (splits_word(text, at)) at -= character_before(text, at).size;
  return at;
}

bool continues_word(std::string_view text) {
  const Character first = character_at(text, 0);
  return is_word_character(is_bridge(first.code) ? character_at(text, first.size).code
                                                 : first.code);
}

Wiped<std::string_view> pieces_of(std::string_view text) {
  Wiped<std::string_view> pieces;
  size_t start = 0;
  char32_t previous = 0;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    const bool is_mark = closes(code, character_at(text, at + size).code);
    if (at > 0 && (closes(previous, code) || is_mark || starts_word_piece(previous, code))) {
      pieces.push_back(text.substr(start, at - start));
      start = at;
    }
    previous = code;
    at += size;
  }
  if (!text.empty()) pieces.push_back(text.substr(start));
  return pieces;
}

Wiped<std::string_view> joined_pieces(std::string_view text,
                                      const std::function<bool(size_t)>& joins) {
  const auto is_joinable = [](Character one) {
    return is_unspaced(one.code) && is_word_character(one.code);
  };
  Wiped<std::string_view> pieces;
  size_t at = 0;
  for (const std::string_view piece : pieces_of(text)) {
    if (is_joinable(character_before(text, at)) && is_joinable(character_at(text, at)) &&
        joins(at)) {
      pieces.back() = text.substr(at - pieces.back().size(), pieces.back().size() + piece.size());
    } else {
      pieces.push_back(piece);
    }
    at += piece.size();
  }
  return pieces;
}

size_t count_words(std::string_view text) { return count_words_among(pieces_of(text)); }

size_t count_words_among(const Wiped<std::string_view>& pieces) {
  size_t count = 0;
  for (const std::string_view piece : pieces) {
    count += count == 0 || !is_closing_punctuation(character_at(piece, 0).code) ? 1 : 0;
  }
  return count;
}

bool ends_sentence(char32_t code) { return is_one_of(code, U".?!。？！؟।"); }

bool is_closing_punctuation(char32_t code) {
  return ends_sentence(code) || is_one_of(code, U",;，、；،");
}

bool has_phrase(std::string_view text, std::string_view phrase) {
  if (phrase.empty()) return false;
  for (size_t at = text.find(phrase); at != text.npos; at = text.find(phrase, at + 1)) {
    const bool starts_word = !is_word_character(character_before(text, at).code);
    if (starts_word && !continues_word(text.substr(at + phrase.size()))) return true;
  }
  return false;
}

std::string_view after_last_space(std::string_view text) {
  size_t at = text.size();
  while (at > 0 && !is_space(character_before(text, at).code))
    at -= character_before(text, at).size;
  return text.substr(at);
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
