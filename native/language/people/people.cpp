#include "language/people/people.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/words.h"
#include "language/people/name_words.h"
#include "language/people/recipients.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

constexpr size_t kMostRecipients = 8;
constexpr size_t kLongestSignature = 3;  // words

std::string_view name_at(std::string_view text, size_t at) {
  const std::string_view word = text.substr(at, name_end(text, at) - at);
  const bool is_one = is_name(word) && starts_with_capital(word) && !is_group(word) &&
                      title_kind(word) == TitleKind::kNone && !starts_a_closing(word);
  return is_one ? word : "";
}

std::string_view without_dash(std::string_view line) {
  for (const std::string_view dash : {"--", "-", "–", "—", "~"}) {
    if (line.starts_with(dash)) return trimmed(line.substr(dash.size()));
  }
  return line;
}

// The line under a closing, or a last word that stands alone.
std::string_view signature_of(std::string_view mail) {
  for (const std::string_view line : lines_of(mail)) {
    const auto at = static_cast<size_t>(line.data() - mail.data());
    const std::string_view name = without_dash(trimmed(line));
    if (!name_at(name, 0).empty() && find_words(name).size() <= kLongestSignature &&
        name_place_after(mail.substr(0, at)) == NamePlace::kSignature) {
      return name;
    }
  }
  const std::string_view before = mail.substr(0, mail.find_last_of(" \n") + 1);
  const std::string_view name = without_dash(mail.substr(before.size()));
  const bool stands_alone =
      !before.empty() && (without_dash(last_sentence(before)).empty() || ends_in_closing(before));
  return stands_alone && name_at(name, 0) == name ? name : "";
}

// The one of a person's names, or the short form of one, that `word` is. Empty if it is neither.
Text own_form(const Person& person, std::string_view word) {
  if (word.empty()) return {};
  for (const Text& name : person.names) {
    if (bare_word(name) == bare_word(word)) return name;
  }
  const auto has_form = [&](const Text& name) {
    return (name == person.given_name() || name != person.names.back()) && is_form_of(name, word);
  };
  return std::ranges::any_of(person.names, has_form) ? in_usual_case(word) : Text();
}

// What the person goes by, if `written` is their name. "Klein Robert" and "Bob Ames" do not tell
// it of Robert Klein.
Text name_used(const Person& person, const Person& written) {
  if (written.names.empty()) return {};
  Text name = own_form(person, written.names.front());
  if (written.names.size() == 1 || person.family_name().empty()) return name;
  const bool is_theirs = !own_form(person, written.names.back()).empty();
  return is_theirs && name != person.names.back() ? name : Text();
}

// With no closing, a name that has a later line to itself is a signature too.
std::string_view lone_name_of(const Person& person, std::string_view mail) {
  for (const std::string_view line : lines_of(mail)) {
    const std::string_view name = without_dash(trimmed(line));
    if (line.data() == mail.data() || name_at(name, 0) != name) continue;
    if (!own_form(person, name).empty()) return name;
  }
  return {};
}

void call_as_signed(Person& person, std::string_view signature, bool greets_by_given_name) {
  const Person signer = read_person(name_of(signature));
  const Text name = name_used(person, signer);
  if (person.title.empty()) {
    if (!name.empty()) person.call(name);
    return;
  }
  const bool is_given = !name.empty() && !person.given_name().empty() &&
                        (name != person.names.back() || person.family_name().empty());
  const bool is_familiar = greets_by_given_name && !person.has_courtesy_title();
  if (is_given && (signer.names.size() == 1 || is_familiar)) {
    person.call(name);
  } else if (is_familiar && signer.names.empty()) {
    person.call(person.given_name());
  }
}

// Reads how the mail opens, and returns whether it greets the writer by a given name.
bool read_opening(std::string_view mail, People& people) {
  const size_t english = greeting_size(mail), foreign = foreign_greeting_size(mail);
  const size_t greeting = std::max(english, foreign);
  people.is_greeted_in_english = foreign == 0;
  people.previous_greeting = mail.substr(0, english);
  const size_t first = std::min(mail.find_first_not_of(" ,", greeting), mail.size());
  const std::string_view name = name_at(mail, first);
  people.previous_opening = name;
  if (name.empty()) return false;

  // "Hi, Could you" and "Hi Ana and Bo" do not tell who the writer is.
  const std::string_view rest = mail.substr(first + name.size());
  const bool is_alone = rest.substr(0, 2).find_first_of(",:!.-\n") != rest.npos;
  Person& writer = people.writer;
  if (writer.names.empty()) {
    if (greeting == 0 || !is_alone || people.is_recipient(name)) return false;
    writer = read_person(name);
    people.is_writer_guessed = !writer.names.empty();
    return people.is_writer_guessed;
  }
  if (!is_alone && (greeting == 0 || first > greeting + 1)) return false;
  const bool has_more = !is_alone && !name_at(rest, std::min<size_t>(1, rest.size())).empty();
  const Text own = own_form(writer, name);
  if (own.empty() || (has_more && own == writer.names.back())) return false;
  writer.call(own);
  return !has_more && own != writer.family_name();
}

}  // namespace

bool People::is_recipient(std::string_view word) const {
  return std::ranges::any_of(recipients, [&](const Person& one) { return one.has_name(word); });
}

People read_people(std::string_view to, std::string_view sender, std::string_view previous) {
  People people;
  for (const Text& name : names_in(to)) {
    if (people.recipients.size() == kMostRecipients) break;
    if (Person person = read_person(name); !person.names.empty()) {
      people.recipients.push_back(std::move(person));
    }
  }
  people.writer = read_person(name_of(sender));
  people.writer.call(people.writer.given_name());  // nobody signs with their own title

  previous = trimmed(previous);
  const bool greets_by_given_name = read_opening(previous, people);
  const std::string_view signature = signature_of(previous);
  people.previous_signature = name_at(signature, 0);
  if (people.recipients.size() == 1) {
    Person& person = people.recipients[0];
    const bool is_theirs = !own_form(person, people.previous_signature).empty();
    const std::string_view lone = is_theirs ? "" : lone_name_of(person, previous);
    call_as_signed(person, lone.empty() ? signature : lone, greets_by_given_name);
  }
  return people;
}

}  // namespace ec
