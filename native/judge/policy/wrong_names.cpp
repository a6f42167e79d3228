#include "judge/policy/wrong_names.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/mail/names.h"
#include "sources/profile/habits.h"
#include "sources/profile/recall.h"

namespace ec {
namespace {

std::string_view without(std::string_view text, std::string_view end) {
  return text.substr(0, text.size() - end.size());
}

Text without_accents(std::string_view word) {
  Text plain;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    char32_t code = character_at(word, at).code;
    while (decompose(code).first != 0) code = decompose(code).first;
    append_utf8(plain, code);
  }
  return plain;
}

// A second name on a line belongs where the first does.
NamePlace place_of_name(std::string_view before) {
  const NamePlace place = name_place_after(before);
  const std::string_view earlier = word_before(before);
  if (place != NamePlace::kAnywhere || !before.ends_with(' ') || !starts_with_capital(earlier) ||
      starts_a_closing(earlier)) {
    return place;
  }
  const NamePlace first = name_place_after(without(without(before, " "), earlier));
  return first == NamePlace::kGreeting || first == NamePlace::kSignature ? first : place;
}

bool is_in_context(const Query& query, std::string_view word) {
  return has_phrase(query.context->folded, fold_case(word));
}

bool may_be_greeted(const Query& query, std::string_view word) {
  const People& people = query.context->people;
  if (people.is_recipient(word) || is_group(word) || is_title(word)) return true;
  if (people.writer.has_name(word) || word == people.previous_opening) return false;
  return is_in_context(query, word) ||
         (query.recalls() && count_uses(query.memory->ngrams, word) > 1);
}

bool may_sign(const Query& query, std::string_view before, std::string_view word) {
  const People& people = query.context->people;
  if (people.writer.has_name(word)) return true;
  if (query.recalls()) {
    const Ngrams& ngrams = query.memory->ngrams;
    const std::string_view earlier = word_before(before);
    if (signs_with(ngrams, word.substr(0, word.find('-')))) return true;
    if (!people.is_recipient(word) && signs_with(ngrams, earlier) && count_uses(ngrams, word) > 1) {
      return true;
    }
  }
  const bool is_unknown = people.writer.names.empty() || people.is_writer_guessed;
  return is_unknown && !people.is_recipient(word) &&
         fold_case(word) == fold_case(people.previous_opening);
}

// As "Dear Eleanor" does, to Mrs. Eleanor Whitfield.
bool lacks_title(const People& people, std::string_view before, std::string_view word) {
  return name_place_after(before) == NamePlace::kGreeting &&
         std::ranges::any_of(people.recipients, [&](const Person& person) {
           return !person.title.empty() && person.has_name(word) &&
                  informal_name(person, own_text(before)).empty();
         });
}

}  // namespace

bool ends_in_wrong_name(const Query& query, std::string_view text, bool ends_line) {
  const People& people = query.context->people;
  const std::string_view word = last_name_of(text), before = without(text, word);
  if (word.empty()) return false;
  if (is_gendered_title(word)) {
    return std::ranges::none_of(people.recipients, [&](const Person& person) {
      return fold_case(person.title) == fold_case(word);
    });
  }
  if (starts_with_capital(word) && !is_in_context(query, word)) {
    const Text plain = without_accents(word);
    const auto is_misspelt = [&](const Text& name) {
      return name != word && without_accents(name) == plain;
    };
    const auto has_it = [&](const Person& one) {
      return std::ranges::any_of(one.names, is_misspelt);
    };
    if (has_it(people.writer) || std::ranges::any_of(people.recipients, has_it)) return true;
  }
  const bool looks_like_name = starts_with_capital(word) || people.is_recipient(word);
  switch (place_of_name(before)) {
    case NamePlace::kGreeting:
      if (lacks_title(people, before, word)) return true;
      return (looks_like_name || people.writer.has_name(word)) && !may_be_greeted(query, word);
    case NamePlace::kAfterTitle:
      return looks_like_name && !may_be_greeted(query, word) && !has_phrase(before, word);
    case NamePlace::kSignature:
      return (looks_like_name || ends_line) && !starts_a_closing(word) &&
             !may_sign(query, before, word);
    case NamePlace::kLineStart:
      return ends_line && !starts_a_closing(word) && !may_sign(query, before, word);
    default:
      return false;
  }
}

}  // namespace ec
