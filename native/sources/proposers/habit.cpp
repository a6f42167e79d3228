// How the writer has mostly gone on from this sentence, with the facts of this mail.
#include <optional>

#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/mail/contradictions.h"
#include "sources/proposers.h"

namespace ec {
namespace {

// A phrase follows a habit that most mails share.
constexpr double kSettledHabit = 0.6;

// A sentence that has named each mail's recipient names this one's.
std::optional<Habit> addressed_recipient(const Place& place) {
  const bool has_space = place.typed.ends_with(' ');
  const std::string_view before = place.typed.substr(0, place.typed.size() - has_space);
  const Wiped<Person>& recipients = place.context.people.recipients;
  if (!before.ends_with(',') || recipients.size() != 1 || recipients[0].called().empty()) return {};
  const double chance = chance_of_any(place.memory->ngrams, before, place.memory->openings.names);
  if (2 * chance <= 1) return {};
  return Habit{Text(has_space ? "" : " ").append(recipients[0].called()), chance, true};
}

}  // namespace

void propose_habit(const Place& place, Proposals& proposals) {
  // A greeting names this mail's recipient, whoever it named before.
  if (place.memory == nullptr || place.is_for_bar ||
      name_place_after(place.typed) == NamePlace::kGreeting) {
    return;
  }
  const auto add = [&](Habit habit, Source source) {
    const bool has_fact = source == Source::kMail;
    proposals.push_back({.text = std::move(habit.text),
                         .source = source,
                         .kind = has_fact ? "fact for a habit" : "habit",
                         .chance = habit.chance,
                         .is_recalled = true,
                         .is_formula = habit.chance >= kSettledHabit,
                         .is_copy = habit.is_firm,
                         .keeps_kind = has_fact});
  };
  if (auto name = addressed_recipient(place)) return add(std::move(*name), Source::kMail);
  std::optional<Habit> habit = usual_continuation(place.memory->ngrams, place.typed);
  if (!habit) return;
  const Text whole = Text(place.typed) + habit->text;
  const bool runs_into_word = place.dictionary.empty() ? continues_word(habit->text)
                                                       : splits_word(whole, place.typed.size());
  if (place.follows_word && runs_into_word) return;
  const std::string_view before = std::string_view(whole).substr(0, last_word_start(whole));
  const size_t typed = std::max(place.typed.size(), before.size());
  const Wiped<Text> facts =
      facts_against(place, before, std::string_view(whole).substr(0, typed).substr(before.size()),
                    std::string_view(whole).substr(before.size()));
  if (facts.size() == 1 && before.size() + facts[0].size() > place.typed.size()) {
    add({(Text(before) + facts[0]).substr(place.typed.size()), habit->chance, habit->is_firm},
        Source::kMail);
  }
  add(std::move(*habit), Source::kProfile);
}

}  // namespace ec
