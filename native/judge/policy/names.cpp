#include "judge/policy/names.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/profile/habits.h"

namespace ec {
namespace {

using Names = Wiped<Offers::Offer>;

// The chance that a name is copied at a place. They need only be rough: the model has the rest,
// and the trigger learns what a copied name is worth.
constexpr double kGreeted = 0.8, kGreetedAmongSeveral = 0.3, kGreetedAsSigned = 0.5;
constexpr double kOpensMail = 0.08;
constexpr double kAfterTitle = 0.7;
constexpr double kSigns = 0.8, kSignsAsGreeted = 0.6, kSignsWithNoClosing = 0.02;
constexpr double kFamilyAfterGiven = 0.03;
constexpr double kRestOfName = 0.9;
constexpr double kAnywhere = 0.002;
// Right after a word, a mark of punctuation may come instead.
constexpr double kSpaceFollows = 0.8;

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

// With the parts before its hyphens, and a last hyphen.
std::string_view last_name_of(std::string_view text) {
  size_t start = text.ends_with('-') ? text.size() : last_word_start(text);
  while (start > 1 && text[start - 1] == '-') {
    const size_t earlier = last_word_start(text.substr(0, start - 1));
    if (earlier == start - 1) break;
    start = earlier;
  }
  return text.substr(start);
}

std::string_view without(std::string_view text, std::string_view end) {
  return text.substr(0, text.size() - end.size());
}

std::string_view word_before(std::string_view before) {
  return last_name_of(before.ends_with(' ') ? without(before, " ") : before);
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

Names greeted_names(const People& people, std::string_view before) {
  const Text& signature = people.previous_signature;
  const size_t count = people.recipients.size();
  if (count == 1 && people.is_recipient(signature)) return {{signature, kGreeted}};
  Names names;
  for (const Person& person : people.recipients) {
    const std::string_view name = person.given_name();
    if (name.empty() || before.find(name) != before.npos) continue;
    const double among_several = kGreetedAmongSeveral / static_cast<double>(1 + names.size());
    names.push_back({Text(name), count == 1 ? kGreeted : among_several});
  }
  if (count == 0 && !signature.empty() && !people.writer.has_name(signature)) {
    names.push_back({signature, kGreetedAsSigned});
  }
  return names;
}

Names names_at(const Query& query, std::string_view before) {
  const People& people = query.context->people;
  Names names;
  const NamePlace place = name_place_after(before);
  if (place == NamePlace::kGreeting) {
    names = greeted_names(people, before);
  } else if (place == NamePlace::kOpening) {
    const Openings* usual = query.memory ? &query.memory->openings : nullptr;
    const double own = usual != nullptr && usual->lead.empty() ? usual->lead_chance : 0;
    names = greeted_names(people, before);
    for (Offers::Offer& name : names) name.mass *= std::max(own, kOpensMail);
  } else if (place == NamePlace::kAfterTitle && people.recipients.size() == 1) {
    const bool is_greeting = before.find('\n') == before.npos && greeting_size(before) > 0;
    if (is_greeting) names.push_back({people.recipients[0].names.back(), kAfterTitle});
  } else if (const std::string_view own = people.writer.given_name(); !own.empty()) {
    const double signs = people.is_writer_guessed ? kSignsAsGreeted : kSigns;
    if (place == NamePlace::kSignature) names.push_back({Text(own), signs});
    if (place == NamePlace::kLineStart) names.push_back({Text(own), kSignsWithNoClosing});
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
      names.push_back({name, follows ? kFamilyAfterGiven : kAnywhere});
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

}  // namespace

Offers name_offers(const Query& query, std::string_view before, std::string_view begun) {
  const People& people = query.context->people;
  Offers offers;
  const auto add = [&](Text unit, double chance, bool fits) {
    offers.keep -= chance;
    if (!fits) return;
    offers.mass += chance;
    offers.best.push_back({std::move(unit), chance});
  };
  const bool has_space = begun.starts_with(' ');
  if (Text rest = has_space ? Text() : rest_of_name(people, before); !rest.empty()) {
    const bool fits = rest.starts_with(begun);
    add(std::move(rest), kRestOfName, fits);
    return offers;
  }
  const std::string_view letters = begun.substr(has_space ? 1 : 0);
  const bool needs_space = begun.empty() && !last_line(before).empty();
  Names names = names_at(query, before);
  if (starts_with_capital(letters)) add_begun_names(people, before, names);
  for (const auto& [name, chance, form] : names) {
    const Text word = completed(letters, name);
    add(Text(has_space || needs_space ? " " : "") + word,
        needs_space ? kSpaceFollows * chance : chance, !word.empty());
  }
  offers.keep = std::max(offers.keep, 1 - kRestOfName);
  return offers;
}

bool awaits_recipient(const Query& query, std::string_view before, std::string_view begun) {
  const People& people = query.context->people;
  if (people.recipients.empty() || (before.empty() && begun.empty())) return false;
  const bool is_greeting = name_place_after(before) == NamePlace::kGreeting;
  return std::ranges::any_of(name_offers(query, before, begun).best, [&](const auto& offer) {
    const std::string_view name = trimmed(offer.unit);
    return people.is_recipient(name) && (is_greeting || count_uses(query.memory->ngrams, name) < 2);
  });
}

std::optional<Offers::Offer> greeted_name(const People& people) {
  const Names names = greeted_names(people, {});
  if (names.size() != 1) return std::nullopt;
  return names.front();
}

bool ends_in_known_name(const People& people, std::string_view text) {
  const std::string_view word = last_name_of(text);
  return !word.empty() && (word == people.previous_signature ||
                           any_name(people, [&](const Text& name) { return name == word; }));
}

bool ends_in_greeted_name(const People& people, std::string_view text) {
  return ends_in_known_name(people, text) &&
         name_place_after(without(text, last_name_of(text))) == NamePlace::kGreeting;
}

bool ends_inside_name(const People& people, std::string_view text) {
  return !rest_of_name(people, text).empty();
}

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
    if (any_name(people, is_misspelt)) return true;
  }
  const bool looks_like_name = starts_with_capital(word) || people.is_recipient(word);
  switch (place_of_name(before)) {
    case NamePlace::kGreeting:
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
