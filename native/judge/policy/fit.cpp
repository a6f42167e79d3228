#include "judge/policy/fit.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

constexpr size_t kLongestLoop = 80;

// 0 is the start of the text.
bool may_stand_before_word(char32_t code) {
  return code == 0 || is_space(code) || is_unspaced(code) || is_apostrophe(code) ||
         is_one_of(code, U"-–—/([\"“‘«¿¡*，？！；：（");
}

bool may_stand_after_word(char32_t code) {
  return is_word_character(code) || is_apostrophe(code) || is_one_of(code, U")]\"”»%");
}

bool may_follow(char32_t previous, char32_t code) {
  if (code == ' ') {
    return may_stand_after_word(previous) || is_closing_punctuation(previous) || previous == ':';
  }
  if (is_letter(code)) return is_word_character(previous) || may_stand_before_word(previous);
  if (is_closing_punctuation(code)) return may_stand_after_word(previous);
  if (is_mark(code) || is_apostrophe(code) || code == '-')
    return is_letter(previous) || is_mark(previous);
  return false;
}

// As in "Dear Mrs. Park".
bool follows_title(std::string_view text, size_t at) {
  const std::string_view before = text.substr(0, at - 1);
  return text[at - 1] == '.' && is_title(before.substr(last_word_start(before)));
}

// The same words twice, or the same letters three times, up to the end of the text.
bool ends_in_loop(std::string_view text) {
  for (size_t period = 1; period <= kLongestLoop && 2 * period <= text.size(); ++period) {
    const std::string_view last = text.substr(text.size() - period);
    const size_t needed = period > 1 && last.front() == ' ' ? 2 : period > 1 ? 3 : 4;
    size_t times = 0;
    for (auto rest = text; times < needed && rest.ends_with(last); rest.remove_suffix(period))
      ++times;
    if (times == needed) return true;
  }
  return false;
}

}  // namespace

Fit::Fit(const ContextTemplate& layout, std::string_view typed, std::string_view after)
    : layout_(layout),
      typed_(typed),
      after_(after),
      rest_of_line_(trimmed(after.substr(0, after.find('\n')))) {}

bool Fit::has_room() const {
  const char32_t last = character_before(typed_, typed_.size()).code;
  return !continues_word(after_) && (may_follow(last, ' ') || may_follow(last, 'a'));
}

bool Fit::can_start_with(std::string_view bytes) const {
  const std::string_view text = bytes.substr(0, bytes.size() - unfinished_size(bytes));
  // A word begun after '&', '@', '<' or '.' is an entity, an address, markup or a file name.
  const size_t word = last_word_start(typed_);
  if (continues_word(text) && !may_follow(character_before(typed_, word).code, 'a')) return false;

  char32_t previous = character_before(typed_, typed_.size()).code;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    const bool alters_typed_letter = at == 0 && combining_class(code) != 0;
    const bool follows_sentence = at > 0 && ends_sentence(previous) && !follows_title(text, at);
    if (!may_follow(previous, code) || alters_typed_letter || follows_sentence) return false;
    previous = code;
    at += size;
  }
  return true;
}

bool Fit::can_end_after(std::string_view text) const {
  const char32_t last = character_before(text, text.size()).code;
  if (is_word_character(last)) return true;
  return is_closing_punctuation(last) && can_punctuate() && !find_words(text).empty();
}

bool Fit::fits(std::string_view text, bool follows_word) const {
  const size_t breaks = std::min(text.find_first_not_of('\n'), text.size());
  if (breaks > 0) {
    return can_punctuate() && Fit(layout_, "\n", after_).fits(text.substr(breaks), false);
  }
  if (follows_word && ends_sentence(character_before(typed_, typed_.size()).code)) return false;
  const Character first = character_at(text, 0);
  const bool is_one_mark = first.size == text.size() && is_closing_punctuation(first.code);
  return can_start_with(text) && (is_one_mark ? can_punctuate() : can_end_after(text));
}

bool Fit::repeats_after(std::string_view text) const {
  const Text next = fold_case(rest_of_line_);
  const Wiped<Word> next_words = find_words(next);
  if (next_words.empty()) return false;
  const Text whole = fold_case(Text(typed_.substr(last_word_start(typed_))).append(text));
  const Wiped<Word> words = find_words(whole);
  return !words.empty() && next_words.front().in(next) == words.back().in(whole);
}

bool Fit::repeats(std::string_view text) const {
  const Text typed = Text(" ").append(fold_case(tail_of(typed_, 3 * kLongestLoop)));
  const Text whole = typed + fold_case(text);
  if (ends_in_loop(whole) || repeats_after(text)) return true;

  const std::string_view line = trimmed(std::string_view(whole).substr(whole.rfind('\n') + 1));
  return std::ranges::any_of(layout_.parts, [&](const ContextTemplate::Part& part) {
    return trimmed(fold_case(part.before)) == Text(line) + ":";
  });
}

}  // namespace ec
