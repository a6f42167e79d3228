// A phrase's greeting: all of it on an empty draft, then its name, then its mark.
#include <algorithm>
#include <array>
#include <optional>

#include "base/hash.h"
#include "base/text/casing.h"
#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/mail/names.h"
#include "sources/proposers.h"

namespace ec {
namespace {

constexpr std::array<std::string_view, 4> kGreetings = {"Hi", "Hello", "Dear", "Hey"};
// That a greeting goes on in the usual way: with the recipient's name, and then a comma.
constexpr double kUsualGreeting = 0.75;
// After so many mails with hardly a greeting, the writer is not one who greets.
constexpr size_t kTellingMails = 10;

// Empty unless the mail goes to one person. `begun` is what the writer has typed of it.
Text greeted_name(const People& people, std::string_view lead, std::string_view begun = {}) {
  if (people.recipients.empty() && !people.writer.has_name(people.previous_signature))
    return people.previous_signature;
  if (people.recipients.size() != 1) return {};
  const Person& person = people.recipients[0];
  // After a title that the writer has chosen comes the family name.
  const size_t space = begun.find(' ');
  if (space != begun.npos && is_title(begun.substr(0, word_end(begun, 0))))
    return person.family_name().empty()
               ? Text()
               : Text(begun.substr(0, space + 1)).append(person.family_name());
  const std::string_view name = informal_name(person, lead);
  return Text(name.empty() ? person.formal() : name);
}

// What stands before the name, with the chance of both.
std::optional<Habit> expected_lead(const Place& place, const Openings& usual) {
  const People& people = place.context.people;
  Habit own{usual.lead, usual.lead_chance};
  if (usual.is_habit()) return own;
  if (usual.mails >= kTellingMails && kTellingMails * usual.greeted <= usual.mails) return {};
  double any = 0;
  std::pair<double, std::string_view> best;
  for (const std::string_view word : kGreetings) {
    const double chance = place.chance_of_start(word);
    any += chance;
    best = std::max(best, {chance, word});
  }
  // A greeting is answered with one. Otherwise the model must think one likelier than not.
  if (2 * any < 1 && people.previous_greeting.empty()) return {};
  // The model says whether this mail is greeted, and the writer how.
  if (usual.has_form()) return own;
  const bool is_formal = people.recipients.size() == 1 && people.recipients[0].called().empty();
  return Habit{Text(is_formal ? "Dear" : best.second) + " ", best.first * kUsualGreeting};
}

void propose_whole(const Place& place, const Openings& usual, Proposals& proposals) {
  const People& people = place.context.people;
  if (!people.is_greeted_in_english || greeted_name(people, {}).empty()) return;
  const std::optional<Habit> lead = expected_lead(place, usual);
  if (!lead) return;
  const Text text = lead->text + greeted_name(people, lead->text);
  proposals.push_back({.text = text,
                       .source = usual.has_form() ? Source::kProfile : Source::kMail,
                       .kind = "greeting",
                       .chance = lead->chance,
                       .id = hash_bytes(text),  // dismissing one person's leaves the others'
                       .is_customary = true});
}

}  // namespace

void propose_greeting(const Place& place, Proposals& proposals) {
  if (!place.is_for_phrase) return;
  static const Openings& none = *new Openings;
  const Openings& usual = place.memory != nullptr ? place.memory->openings : none;
  const std::string_view line = own_text(place.typed);
  if (line.empty()) return propose_whole(place, usual, proposals);
  if (line.find('\n') != line.npos) return;

  const size_t size = greeting_size(line);
  const std::string_view lead = line.substr(0, size > 0 ? size + 1 : 0);
  const std::string_view begun = line.substr(lead.size());
  const Text name = greeted_name(place.context.people, lead, begun);
  if (name.empty() || !name.starts_with(begun) || (size > 0 && !lead.ends_with(' '))) return;
  if (begun != name && size > 0) {
    proposals.push_back({.text = name.substr(begun.size()),
                         .source = Source::kMail,
                         .kind = "greeted name",
                         .chance = kUsualGreeting,
                         .begun = begun.size() - (begun.rfind(' ') + 1),
                         .is_customary = true});
  } else if (begun == name && place.follows_word && (size > 0 || usual.has_form())) {
    const Habit mark =
        usual.has_form() ? Habit{usual.mark, usual.mark_chance} : Habit{",", kUsualGreeting};
    if (mark.text.empty()) return;
    proposals.push_back({.text = mark.text,
                         .source = Source::kMail,
                         .kind = "greeting mark",
                         .chance = mark.chance,
                         .is_customary = true,
                         .ends_phrase = true});
  }
}

}  // namespace ec
