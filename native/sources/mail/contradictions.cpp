#include "sources/mail/contradictions.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/profile/recall.h"

namespace ec {
namespace {

constexpr size_t kLongestTitle = 3;  // words after the first, as in "Senior Backend Engineer"

// The words with a capital that the writer usually has after this one.
Wiped<Text> rest_of_title(const Memory& memory, std::string_view before, std::string_view word) {
  const Text whole = Text(before).append(word);
  const Text rest = History(whole).places(memory.ngrams, 2).continuation(kLongestTitle);
  Wiped<Text> words;
  for (const Word& place : find_words(rest)) {
    if (!starts_with_capital(place.in(rest)) || rest.find('\n') < place.begin) break;
    words.emplace_back(place.in(rest));
  }
  return words;
}

// A mail has many names, so only one that could stand in the same place counts.
bool fills_same_place(const Fact& fact, const Fact& usual, std::string_view letters,
                      const Wiped<Text>& title) {
  if (!fact.run.starts_with(fact.word)) return !letters.empty();
  const auto is_shared = [&](const Text& word) { return has_phrase(fact.run, word); };
  return !letters.empty() || (!usual.lead.empty() && fact.lead == usual.lead) ||
         std::ranges::any_of(title, is_shared);
}

bool addresses_earlier_recipient(const Place& place, std::string_view before,
                                 std::string_view word) {
  return before.ends_with(", ") && std::ranges::count(place.memory->openings.names, word) > 0;
}

}  // namespace

Wiped<Text> facts_against(const Place& place, std::string_view before, std::string_view letters,
                          std::string_view word) {
  const Fact usual = fact_of(before, word);
  const People& people = place.context.people;
  if (usual.kind == FactKind::kNone || place.memory == nullptr) return {};
  const bool is_name = usual.kind == FactKind::kName;
  // A sign-off is the writer's in every mail.
  if (is_name && (people.is_recipient(word) || people.writer.has_name(word) ||
                  name_place_after(before) != NamePlace::kAnywhere)) {
    return {};
  }
  Facts draft;
  draft.add_stated(before);
  const Wiped<Text> title = is_name ? rest_of_title(*place.memory, before, word) : Wiped<Text>();
  Wiped<Text> others;
  const auto add = [&](std::string_view other) {
    if (!other.empty() && starts_in_any_case(other, letters) &&
        std::ranges::count(others, other) == 0) {
      others.emplace_back(other);
    }
  };
  for (const Facts* facts : {&place.context.facts, static_cast<const Facts*>(&draft)}) {
    for (const Fact& fact : facts->stated) {
      if (fact.kind != usual.kind || facts->rules_out(fact.word)) continue;
      if (fact.word == usual.word) return {};
      if (!is_name || fills_same_place(fact, usual, letters, title)) add(fact.word);
    }
  }
  if (is_name && has_phrase(place.context.spelled, word) && !place.context.facts.rules_out(word))
    return {};
  if (is_name && addresses_earlier_recipient(place, before, word)) {
    others.clear();
    for (const Person& person : people.recipients) add(person.called());
  }
  return others;
}

}  // namespace ec
