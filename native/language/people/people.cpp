#include "language/people/people.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

constexpr size_t kMostRecipients = 8;
constexpr size_t kMostNames = 6;
constexpr size_t kLongestName = 40;      // bytes
constexpr size_t kLongestSignature = 3;  // words

bool is_name(std::string_view word) {
  if (word.size() > kLongestName || word.size() <= character_at(word, 0).size) return false;
  for (size_t at = 0; at < word.size(); at += character_at(word, at).size) {
    const char32_t code = character_at(word, at).code;
    if (is_number(code) || is_unspaced(code)) return false;
  }
  return true;
}

bool is_capitalised_name(std::string_view word) {
  return is_name(word) && is_upper(character_at(word, 0).code) && !is_group(word) &&
         !is_title(word) && !starts_a_closing(word);
}

// Address books hold "ANA RUIZ" and "ana ruiz", but nobody is greeted so. "JP" stays.
Text in_usual_case(std::string_view name) {
  Text usual;
  bool has_upper = false, has_lower = false, starts_part = true;
  for (size_t at = 0; at < name.size(); at += character_at(name, at).size) {
    const char32_t code = character_at(name, at).code;
    has_upper |= is_upper(code);
    has_lower |= is_letter(code) && !is_upper(code);
    const char32_t capital = code >= 'a' && code <= 'z' ? code - 'a' + 'A' : code;
    append_utf8(usual, starts_part ? capital : to_lower(code));
    starts_part = code == '-' || is_apostrophe(code);
  }
  return has_upper && (has_lower || name.size() <= 2) ? Text(name) : usual;
}

Person read_person(std::string_view text) {
  Person person;
  text = text.substr(0, text.find_first_of("(|/"));
  for (size_t at = 0; at < text.size() && person.names.size() < kMostNames;) {
    const size_t end = name_end(text, at);
    const std::string_view word = text.substr(at, end - at);
    at = std::max(end, at + character_at(text, at).size);
    if (is_group(word)) return {};
    if (person.names.empty() && is_title(word)) {
      person.title = word;
    } else if (is_name(word)) {
      person.names.push_back(in_usual_case(word));
    }
  }
  return person;
}

std::string_view name_at(std::string_view text, size_t at) {
  const std::string_view word = text.substr(at, name_end(text, at) - at);
  return is_capitalised_name(word) ? word : "";
}

// The name under a closing, or a last word that stands alone.
std::string_view signature_of(std::string_view mail) {
  for (const std::string_view line : lines_of(mail)) {
    const auto at = static_cast<size_t>(line.data() - mail.data());
    if (!name_at(line, 0).empty() && find_words(line).size() <= kLongestSignature &&
        name_place_after(mail.substr(0, at)) == NamePlace::kSignature) {
      return name_at(line, 0);
    }
  }
  const size_t at = mail.find_last_of(" \n") + 1;
  const std::string_view before = mail.substr(0, at), name = name_at(mail, at);
  const bool stands_alone = at > 0 && (last_sentence(before).empty() || ends_in_closing(before));
  return stands_alone && at + name.size() == mail.size() ? name : "";
}

}  // namespace

size_t name_end(std::string_view text, size_t at) {
  size_t end = word_end(text, at);
  while (end > at && text.substr(end, 1) == "-" && word_end(text, end + 1) > end + 1) {
    end = word_end(text, end + 1);
  }
  return end;
}

bool Person::has_name(std::string_view word) const {
  const Text folded = fold_case(word);
  return std::ranges::any_of(names, [&](const Text& name) { return fold_case(name) == folded; });
}

std::string_view Person::given_name() const {
  if (names.size() < (title.empty() ? 1U : 2U)) return {};
  return names.front();
}

bool People::is_recipient(std::string_view word) const {
  return std::ranges::any_of(recipients, [&](const Person& one) { return one.has_name(word); });
}

People read_people(std::string_view to, std::string_view sender, std::string_view previous) {
  People people;
  for (size_t at = 0; at < to.size() && people.recipients.size() < kMostRecipients;) {
    const std::string_view one = to.substr(at, to.find(',', at) - at);
    if (Person person = read_person(one); !person.names.empty()) {
      people.recipients.push_back(std::move(person));
    }
    at += one.size() + 1;
  }
  previous = trimmed(previous);
  const size_t greeting = greeting_size(previous);
  people.previous_greeting = previous.substr(0, greeting);
  const size_t first = std::min(previous.find_first_not_of(" ,", greeting), previous.size());
  people.previous_opening = name_at(previous, first);
  people.previous_signature = signature_of(previous);

  people.writer = read_person(sender);
  // "Hi, Could you" and "Hi Ana and Bo" do not tell.
  const std::string_view rest = previous.substr(first + people.previous_opening.size());
  const bool greets_one = greeting > 0 && !people.previous_opening.empty() &&
                          rest.substr(0, 2).find_first_of(",:!.-\n") != rest.npos;
  if (people.writer.names.empty() && greets_one && !people.is_recipient(people.previous_opening)) {
    people.writer = {{people.previous_opening}, {}};
    people.is_writer_guessed = true;
  }
  return people;
}

}  // namespace ec
