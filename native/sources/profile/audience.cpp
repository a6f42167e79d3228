#include "sources/profile/audience.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/person.h"
#include "language/people/salutations.h"
#include "sources/profile/anonymous.h"

namespace ec {
namespace {

constexpr size_t kWordsInClosing = 4, kWordsInName = 3;

bool is_within(const Addressees& some, const Addressees& all) {
  if (some.empty()) return &some == &all;
  return std::ranges::all_of(some, [&](const Addressee& one) { return is_among(one, all); });
}

// A person who was forgotten and has come back stands in a list twice, and so proves nothing.
bool are_separate(const Addressees& one, const Addressees& other) {
  const auto is_shared_mark = [&](const Addressee& person) {
    return is_anonymous(person) && is_among(person, other);
  };
  return !is_within(one, other) && !is_within(other, one) &&
         std::ranges::none_of(one, is_shared_mark);
}

bool is_closing_line(std::string_view line) {
  // What stands before a closing on its line is the mail's own text.
  const std::string_view less_mark = line.substr(0, line.find_last_not_of(".!") + 1);
  return last_sentence(less_mark) == less_mark && ends_in_closing(less_mark) &&
         count_words(line) <= kWordsInClosing;
}

bool is_name_line(std::string_view line) {
  const Wiped<Word> words = find_words(line);
  const auto is_part = [&](const Word& word) {
    return words.size() == 1 || starts_with_capital(word.in(line));
  };
  return !words.empty() && words.size() <= kWordsInName && words.back().end == line.size() &&
         std::ranges::all_of(words, is_part);
}

// Without its last line, and the breaks before that.
std::string_view less_last_line(std::string_view text) {
  text.remove_suffix(last_line(text).size());
  return text.substr(0, text.find_last_not_of(" \n") + 1);
}

}  // namespace

bool Audience::add(const Addressees& of_mail) {
  bool is_new = true;
  for (const Addressees* circle : circles_) {
    allows_ = allows_ || are_separate(of_mail, *circle);
    is_new = is_new && circle != &of_mail && (of_mail.empty() || *circle != of_mail);
  }
  if (allows_ || !is_new) return allows_;
  circles_.push_back(&of_mail);
  for (size_t at = 0; at < of_draft_.size(); ++at) {
    if (is_among(of_draft_[at], of_mail)) has_had_[at] = true;
  }
  return allows_ = !has_had_.empty() && std::ranges::count(has_had_, false) == 0;
}

size_t sign_off_start(std::string_view body) {
  const std::string_view last = last_line(body), rest = less_last_line(body);
  if (rest.empty()) return body.size();
  if (is_closing_line(last)) return rest.size();
  if (!is_name_line(last)) return body.size();
  const std::string_view above = last_line(rest), earlier = less_last_line(rest);
  const bool is_own_closing = above.ends_with(',') && count_words(above) <= kWordsInClosing;
  if (!earlier.empty() && (is_own_closing || is_closing_line(above))) return earlier.size();
  // After a colon or a question, a word on its own line is an answer.
  const bool has_ended = above.ends_with('.') || above.ends_with('!') || ends_in_closing(above);
  return has_ended ? rest.size() : body.size();
}

}  // namespace ec
