#include "language/pii/tokens.h"

#include <algorithm>

#include "language/pii/text.h"

namespace ec::pii {
namespace {

constexpr size_t kShortestToken = 5;
constexpr size_t kTellingLetters = 4;
constexpr size_t kShortestRandom = 9;
constexpr size_t kTellingChanges = 4;

// English has a vowel in every four letters or so, and camel case a capital in every five. A held
// key, as in "hmmmmmmmmm", is not random.
bool is_random(std::string_view letters) {
  if (letters.size() < kShortestRandom) return false;
  size_t vowels = 0, humps = 0, changes = 0;
  for (size_t at = 0; at < letters.size(); ++at) {
    vowels += one_of(lowered(letters[at]), "aeiouy") ? 1 : 0;
    changes += at > 0 && letters[at] != letters[at - 1] ? 1 : 0;
    humps += at > 0 && upper(letters[at]) && lower(letters[at - 1]) ? 1 : 0;
  }
  return (changes >= kShortestRandom && 6 * vowels < letters.size()) ||
         (humps > 2 && 4 * humps > letters.size());
}

// As in "a8f3k2" and "X7K2-9PQ4", but not in "1920x1080" or "2027-01-14T10:15:00Z".
bool mixes_letters_and_digits(std::string_view token) {
  size_t changes = 0;
  for (size_t at = 1; at < token.size(); ++at) {
    const char last = token[at - 1], next = token[at];
    changes += alnum(last) && alnum(next) && digit(last) != digit(next) ? 1 : 0;
  }
  return changes >= kTellingChanges;
}

}  // namespace

bool is_spelled_like_secret(std::string_view token) {
  if (token.size() < kShortestToken) return false;
  const auto at = [&](size_t index) { return index < token.size() ? token[index] : '\0'; };
  if (token.starts_with("///") || (token[0] == '@' && lower(token[1]))) return true;
  if (mixes_letters_and_digits(token)) return true;
  // As in the number 1-800-FLOWERS, unlike in "10-year".
  const bool is_dialled = digit(token[0]) && std::ranges::count_if(token, digit) >= 3;
  for (size_t begin = 0, end = 0; begin < token.size(); begin = end + 1) {
    for (end = begin; letter(at(end));) ++end;
    if (end == begin) continue;
    const bool is_by_digit = digit(at(begin - 1)) || digit(at(end));
    const bool is_number = is_dialled && at(begin - 1) == '-' && upper(at(end - 1));
    if (end - begin >= kTellingLetters && (is_by_digit || is_number)) return true;
    if (one_of(at(end), "@#$%^:") && letter(at(end + 1))) return true;
    if (is_random(token.substr(begin, end - begin))) return true;
  }
  return false;
}

}  // namespace ec::pii
