#include "sources/mail/names.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/profile/recall.h"

namespace ec {
namespace {

using Names = Wiped<Offers::Offer>;

// The chance of a name where it is due, where it may well stand, and anywhere else. They only steer
// the search: the ranker learns what a copied name is worth.
constexpr double kDue = 0.8, kPossible = 0.05, kAnywhere = 0.002;

template <class Visit>
void for_each_person(const People& people, const Visit& visit) {
  for (const Person& person : people.recipients) visit(person);
  visit(people.writer);
}

template <class Test>
bool any_name(const People& people, const Test& test) {
  bool found = false;
  for_each_person(people,
                  [&](const Person& one) { found |= std::ranges::any_of(one.names, test); });
  return found;
}

Names greeted_names(const People& people, std::string_view before) {
  Names names;
  const auto count = static_cast<double>(people.recipients.size());
  for (const Person& person : people.recipients) {
    const std::string_view name = informal_name(person, before);
    if (!name.empty() && before.find(name) == before.npos)
      names.push_back({Text(name), kDue / count});
  }
  const Text& signature = people.previous_signature;
  if (count == 0 && !signature.empty() && !people.writer.has_name(signature))
    names.push_back({signature, kDue / 2});
  return names;
}

Names names_at(const Place& place, std::string_view before) {
  const People& people = place.context.people;
  Names names;
  before = own_text(before);
  const NamePlace where = name_place_after(before);
  if (where == NamePlace::kGreeting) {
    names = greeted_names(people, before);
  } else if (where == NamePlace::kOpening) {
    const Openings* usual = place.memory != nullptr ? &place.memory->openings : nullptr;
    const double own = usual != nullptr && usual->lead.empty() ? usual->lead_chance : 0;
    names = greeted_names(people, {});
    for (Offers::Offer& name : names) name.mass *= std::max(own, kPossible);
  } else if (where == NamePlace::kAfterTitle && people.recipients.size() == 1) {
    const bool is_greeting = before.find('\n') == before.npos && greeting_size(before) > 0;
    const std::string_view name = people.recipients[0].family_name();
    if (is_greeting && !name.empty()) names.push_back({Text(name), kDue});
  } else if (const std::string_view own = people.writer.called(); !own.empty()) {
    if (where == NamePlace::kSignature) names.push_back({Text(own), kDue});
    if (where == NamePlace::kLineStart) names.push_back({Text(own), kPossible / 2});
  }
  return names;
}

// Those that are worth offering only once their capital is typed.
void add_begun_names(const People& people, std::string_view before, Names& names) {
  for_each_person(people, [&](const Person& person) {
    for (size_t at = 0; at < person.names.size(); ++at) {
      const Text& name = person.names[at];
      if (std::ranges::find(names, name, &Offers::Offer::unit) != names.end()) continue;
      const bool follows = at > 0 && word_before(before) == person.names[at - 1];
      names.push_back({name, follows ? kPossible : kAnywhere});
    }
  });
}

// What follows "Mary" or "Mary-" in "Mary-Kate".
Text rest_of_name(const People& people, std::string_view before) {
  const std::string_view start = last_name_of(before);
  Text rest;
  if (start.empty() || any_name(people, [&](const Text& name) { return name == start; })) return {};
  any_name(people, [&](std::string_view name) {
    const bool is_at_hyphen = name.starts_with(start) && name.size() > start.size() &&
                              (start.ends_with('-') || name[start.size()] == '-');
    if (is_at_hyphen) rest = name.substr(start.size());
    return is_at_hyphen;
  });
  return rest;
}

// The name as the typed letters go on, whatever their case; empty if they do not start it.
Text completed(std::string_view letters, std::string_view name) {
  const std::string_view start = head_of(name, letters.size());
  if (start.size() != letters.size() || fold_case(start) != fold_case(letters)) return {};
  // After "HI ZO", the rest would have to be in capitals too.
  const size_t first = character_at(start, 0).size;
  if (start.substr(first) != letters.substr(std::min(first, letters.size()))) return {};
  return Text(letters).append(name.substr(start.size()));
}

}  // namespace

std::string_view last_name_of(std::string_view text) {
  size_t start = text.ends_with('-') ? text.size() : last_word_start(text);
  while (start > 1 && text[start - 1] == '-') {
    const size_t earlier = last_word_start(text.substr(0, start - 1));
    if (earlier == start - 1) break;
    start = earlier;
  }
  return text.substr(start);
}

std::string_view word_before(std::string_view before) {
  return last_name_of(before.substr(0, before.size() - (before.ends_with(' ') ? 1 : 0)));
}

std::string_view informal_name(const Person& person, std::string_view greeting) {
  // "Hi Lena" suits Dr. Lena Holm, and "Dear Lena" does not.
  const bool drops_title = !person.has_courtesy_title() && greeting_size(greeting) > 0 &&
                           !fold_case(greeting).starts_with("dear");
  return person.called().empty() && drops_title ? person.given_name() : person.called();
}

Offers name_offers(const Place& place, std::string_view before, std::string_view begun) {
  const People& people = place.context.people;
  Offers offers;
  const auto add = [&](Text unit, double chance, bool fits) {
    offers.keep -= chance;
    if (!fits) return;
    offers.mass += chance;
    offers.best.push_back({std::move(unit), chance, {}, Source::kMail});
  };
  const bool has_space = begun.starts_with(' ');
  if (Text rest = has_space ? Text() : rest_of_name(people, before); !rest.empty()) {
    const bool fits = rest.starts_with(begun);
    add(std::move(rest), kDue, fits);
    return offers;
  }
  const std::string_view letters = begun.substr(has_space ? 1 : 0);
  const bool needs_space = begun.empty() && !last_line(before).empty();
  Names names = names_at(place, before);
  if (starts_with_capital(letters)) add_begun_names(people, before, names);
  for (const auto& [name, chance, form, source] : names) {
    const Text word = completed(letters, name);
    // Right after a word, a mark of punctuation may come instead.
    add(Text(has_space || needs_space ? " " : "") + word, needs_space ? kDue * chance : chance,
        !word.empty());
  }
  offers.keep = std::max(offers.keep, 1 - kDue);
  return offers;
}

bool awaits_recipient(const Place& place, std::string_view before, std::string_view begun) {
  const People& people = place.context.people;
  if (people.recipients.empty() || (before.empty() && begun.empty())) return false;
  const bool is_greeting = name_place_after(before) == NamePlace::kGreeting;
  return std::ranges::any_of(name_offers(place, before, begun).best, [&](const auto& offer) {
    const std::string_view name = trimmed(offer.unit);
    return people.is_recipient(name) && (is_greeting || count_uses(place.memory->ngrams, name) < 2);
  });
}

bool ends_in_known_name(const People& people, std::string_view text) {
  const std::string_view word = last_name_of(text);
  return !word.empty() && (word == people.previous_signature ||
                           any_name(people, [&](const Text& name) { return name == word; }));
}

bool ends_inside_name(const People& people, std::string_view text) {
  return !rest_of_name(people, text).empty();
}

}  // namespace ec
