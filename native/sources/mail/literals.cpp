#include "sources/mail/literals.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/pii/withheld.h"
#include "sources/mail/fact_words.h"
#include "sources/mail/facts.h"

namespace ec {
namespace {

// No phone number or account has fewer digits, so a shorter number needs no word that explains it.
constexpr size_t kPrivateDigits = 7;
constexpr size_t kReferenceReach = 24;  // bytes, enough for "invoice number is"

bool is_currency(char32_t code) { return is_one_of(code, U"$€£¥₹"); }
bool is_sign(char32_t code) { return code == '#' || is_currency(code); }
bool may_be_inside(char32_t code) {
  return is_spaced(code) || is_sign(code) || is_one_of(code, U"_-–./:,%+'’@\\&=");
}

size_t count_digits(std::string_view text) {
  size_t count = 0;
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size)
    count += is_number(character_at(text, at).code) ? 1 : 0;
  return count;
}

// Less the quotes and dashes before it. A minus belongs to its number.
size_t literal_start(std::string_view text, size_t at, size_t end) {
  for (Character next; at < end; at += next.size) {
    next = character_at(text, at);
    const char32_t beyond = character_at(text, at + next.size).code;
    const bool leads_number = is_one_of(next.code, U"-+.") &&
                              (is_digit(beyond) || is_sign(beyond)) &&
                              !is_one_of(character_before(text, at).code, U"-.");
    if (is_word_character(next.code) || is_sign(next.code) || next.code == '_' || leads_number)
      break;
  }
  return at;
}

size_t literal_end(std::string_view text, size_t begin, size_t at) {
  for (Character last; at > begin; at -= last.size) {
    last = character_before(text, at);
    if (is_word_character(last.code) || is_currency(last.code) || is_one_of(last.code, U"%_"))
      break;
  }
  return at;
}

Text month_named(std::string_view word) {
  const Fact fact = fact_of("on ", word);
  return fact.kind == FactKind::kMonth ? fact.word : Text();
}

Text month_before(std::string_view before) {
  if (!before.ends_with(' ')) return {};
  before = before.substr(0, before.find_last_not_of(" .") + 1);
  return month_named(before.substr(last_word_start(before)));
}

// The word after one space; empty if there is none.
std::string_view word_after(std::string_view text, size_t at) {
  return character_at(text, at).code == ' ' ? text.substr(at + 1, word_end(text, at + 1) - at - 1)
                                            : "";
}

// Where "1 250 000" and "3 pm" end, from the end of their first part.
size_t number_end(std::string_view text, size_t at) {
  constexpr size_t kGroup = 3;
  for (std::string_view next; is_digit(character_before(text, at).code); at += 1 + next.size()) {
    next = word_after(text, at);
    if (next.size() == 1 && at + 4 <= text.size() && text[at + 2] == '.')
      next = text.substr(at + 1, 3);
    const bool is_group = next.size() == kGroup && count_digits(next) == kGroup;
    if (!is_group && !fact_words().measures.contains(fold_case(next))) break;
  }
  return at;
}

bool is_date(std::string_view text) {
  const Wiped<Word> parts = find_words(text);
  const auto size = [&](size_t at) { return parts[at].end - parts[at].begin; };
  return parts.size() == 3 && size(1) <= 2 && std::min(size(0), size(2)) <= 2 &&
         std::max(size(0), size(2)) <= 4;
}

// The detector knows a phone number by its form or by a cue, and many have neither.
bool may_be_private(std::string_view before, std::string_view text) {
  const char32_t first = character_at(text, 0).code;
  if (count_digits(text) < kPrivateDigits || is_currency(first) || is_date(text)) return false;
  // The letters of "INV-2027-0142" make it a reference.
  if (is_letter(first) && is_letter(character_at(text, 1).code)) return false;
  const Text near = fold_case(tail_of(last_sentence(before), kReferenceReach));
  return std::ranges::none_of(find_words(near), [&](const Word& word) {
    return fact_words().references.contains(word.in(near));
  });
}

// A word with a digit, as in "blue-heron-42", is how people make passwords.
bool may_be_password(std::string_view text) {
  constexpr size_t kShortestWord = 4;
  text = text.substr(0, text.find(' '));
  size_t letters = 0;
  for (size_t at = 0; at < text.size() && letters < kShortestWord;
       at += character_at(text, at).size) {
    const char32_t code = character_at(text, at).code;
    letters = is_letter(code) && !is_upper(code) ? letters + 1 : 0;
  }
  return letters == kShortestWord && has_digit(text);
}

bool is_worth_copying(std::string_view text) {
  if (may_be_password(text)) return false;
  // A part of an address, or of what is left of one.
  if (text.size() > kLongestLiteral || text.find_first_of("@\\&=") != text.npos) return false;
  const Wiped<Word> words = find_words(text);
  const bool is_file_name = words.size() > 1 && text[words.back().begin - 1] == '.' &&
                            words.front().in(text).size() > 1 &&
                            !starts_with_capital(words.back().in(text));
  return is_file_name || (!words.empty() && text.find('_') != text.npos) ||
         std::ranges::any_of(words, [&](const Word& word) { return is_literal(word.in(text)); });
}

}  // namespace

bool has_digit(std::string_view text) { return count_digits(text) > 0; }

bool is_literal(std::string_view word) {
  // "McDonald" is a name like any other.
  return has_digit(word) || (!starts_with_capital(word) && in_lower_case(word) != word);
}

Wiped<Literal> find_literals(std::string_view text) {
  Wiped<Literal> literals;
  for (size_t at = 0; at < text.size();) {
    size_t limit = at;
    while (may_be_inside(character_at(text, limit).code)) limit += character_at(text, limit).size;
    const size_t begin = literal_start(text, at, limit);
    const size_t end = number_end(text, literal_end(text, begin, limit));
    const std::string_view before = text.substr(0, begin), own = text.substr(begin, end - begin);
    at = std::max({limit, end, at + character_at(text, at).size});
    // What touches a blank is the rest of something withheld.
    if (before.ends_with(kBlank) || text.substr(limit).starts_with(kBlank)) continue;
    if (!is_worth_copying(own) || may_be_private(tail_of(before, 2 * kReferenceReach), own))
      continue;
    Text month = month_before(before);
    literals.push_back({Text(own), month.empty() ? month_named(word_after(text, end)) : month});
  }
  return literals;
}

Wiped<LiteralRest> literals_after(std::span<const Literal> literals, std::string_view typed) {
  Wiped<LiteralRest> found;
  if (literals.empty()) return found;
  size_t start = typed.size();
  while (typed.size() - start <= kLongestLiteral &&
         may_be_inside(character_before(typed, start).code))
    start -= character_before(typed, start).size;
  // A sign or a minus may be all that is typed so far.
  if (const size_t own = literal_start(typed, start, typed.size()); own < typed.size()) start = own;
  const std::string_view begun = typed.substr(start);
  const Text month = month_before(typed.substr(0, start));
  for (const Literal& literal : literals) {
    const std::string_view text = literal.text;
    if (!month.empty() && literal.month != month) continue;
    const Character first = character_at(text, 0);
    // The writer may leave out a sign, and add a "#".
    const std::string_view unsigned_text = text.substr(is_sign(first.code) ? first.size : 0);
    const std::string_view letters = begun.substr(begun.starts_with('#') ? 1 : 0);
    if (text.starts_with(begun)) {
      if (!begun.empty() || has_digit(text))
        found.push_back({&literal, text.substr(begun.size()), begun.size()});
    } else if (!letters.empty() && unsigned_text.starts_with(letters) &&
               (letters == begun || !is_currency(first.code))) {
      found.push_back({&literal, unsigned_text.substr(letters.size()), letters.size()});
    }
  }
  // The same number may stand with two months, or with and without its sign.
  std::ranges::stable_sort(found, {}, &LiteralRest::rest);
  const auto are_equal = [](const LiteralRest& a, const LiteralRest& b) {
    return a.rest == b.rest;
  };
  found.erase(std::unique(found.begin(), found.end(), are_equal), found.end());
  return found;
}

}  // namespace ec
