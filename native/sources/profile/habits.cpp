#include "sources/profile/habits.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/text/unicode.h"
#include "base/text/units.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/people.h"
#include "language/people/salutations.h"
#include "sources/profile/scrub.h"

namespace ec {
namespace {

using Places = Ngrams::Places;

constexpr size_t kSeveralMails = 3;
// A sentence is known by its last units: all of them while there are few, else at least so many.
constexpr size_t kMostUnits = 8, kLeastUnits = 4;
// Added to the places where a run stands, for the times that it will go on in a new way.
constexpr double kUnseenPlaces = 1;
// Among many mails, a few agree by chance.
constexpr size_t kUsesPerException = 8, kMailsPerUse = 50;
constexpr size_t kNewestMails = 40;

double chance_of(size_t own, size_t all) {
  return static_cast<double>(own) / (static_cast<double>(all) + kUnseenPlaces);
}

Places after_units(Places places, std::span<const std::string_view> units) {
  for (const std::string_view unit : units) places = places.then(Text(unit) += Ngrams::kUnitEnd);
  return places;
}

bool is_in_several_mails(const Places& places) {
  return count_mails(std::span(&places, 1), kSeveralMails) == kSeveralMails;
}

// Where the writer has written the end of this sentence before.
Places places_of(const Ngrams& ngrams, std::string_view sentence) {
  const Text flat = flattened(sentence);
  const Wiped<std::string_view> units = units_of(flat);
  if (units.empty()) return {};
  if (units.size() <= kMostUnits) {
    // Its first word has a space before it in a paragraph, and none at the start of a line.
    const Places at_line_start = after_units(ngrams.everywhere(), units);
    const Places in_line = after_units(ngrams.everywhere().then(" "), units);
    const Places& more = in_line.count() > at_line_start.count() ? in_line : at_line_start;
    if (more.count() >= kSeveralMails) return more;
  }
  for (size_t order = std::min(units.size() - 1, kMostUnits); order >= kLeastUnits; --order) {
    Places places = after_units(ngrams.everywhere(), std::span(units).last(order));
    if (places.count() >= kSeveralMails) return places;
  }
  return {};
}

struct Step {
  Text rest;
  Places places;
};

// The rest of the open unit at over half of the places.
std::optional<Step> usual_step(const Places& places) {
  for (const std::string_view rest : places.sample(2)) {
    Places own = after_units(places, {&rest, 1});
    if (2 * own.count() > places.count() && is_in_several_mails(own)) {
      return Step{Text(rest), std::move(own)};
    }
  }
  return std::nullopt;
}

Habit habit_of(const Ngrams& ngrams, const Step& step, const Places& all) {
  const size_t own = step.places.count();
  const bool is_firm =
      all.count() - own <= own / kUsesPerException && own * kMailsPerUse >= ngrams.mail_count();
  return {step.rest, chance_of(own, all.count()), is_firm};
}

// The commonest of the texts, and how many are it.
std::pair<Text, size_t> commonest(const Wiped<Text>& texts) {
  std::pair<Text, size_t> best;
  for (const Text& text : texts) {
    const auto count = static_cast<size_t>(std::ranges::count(texts, text));
    if (count > best.second) best = {text, count};
  }
  return best;
}

}  // namespace

std::optional<Habit> usual_continuation(const Ngrams& ngrams, std::string_view typed) {
  const size_t open = open_unit_start(typed);
  const Places begun =
      places_of(ngrams, last_sentence(typed.substr(0, open))).then(typed.substr(open));
  std::optional<Step> step = usual_step(begun);
  if (step && !step->rest.empty()) {
    return habit_of(ngrams, *step, begun);
  }
  if (typed.ends_with(' ')) return std::nullopt;
  const Places whole = places_of(ngrams, last_sentence(typed));
  step = usual_step(whole);
  if (!step) return std::nullopt;
  return habit_of(ngrams, *step, whole);
}

double chance_of_any(const Ngrams& ngrams, std::string_view typed, const Wiped<Text>& words) {
  // Each of the words may be for one person, since none of them is offered.
  const Places all = places_of(ngrams, last_sentence(typed)).unfiltered();
  Wiped<Places> each;
  size_t count = 0;
  for (const Text& word : words)
    count += each.emplace_back(all.then(" " + word + Ngrams::kUnitEnd)).count();
  return count_mails(each, kSeveralMails) == kSeveralMails ? chance_of(count, all.count()) : 0;
}

std::optional<Habit> usual_signature(const Ngrams& ngrams, std::string_view typed) {
  const size_t last = typed.size() - character_before(typed, typed.size()).size;
  const auto start =
      static_cast<size_t>(last_sentence(typed.substr(0, last)).data() - typed.data());
  const Places all = places_of(ngrams, typed.substr(start));
  Text text;
  for (auto step = usual_step(all); step && text.size() <= 2; step = usual_step(step->places)) {
    const bool follows_break = !text.empty();
    text += step->rest;
    if (step->rest == "\n") continue;
    if (!follows_break || !is_letter(character_at(step->rest, 0).code)) break;
    if (!signs_with(ngrams, step->rest)) break;
    return Habit{text, chance_of(step->places.count(), all.count())};
  }
  return std::nullopt;
}

bool signs_with(const Ngrams& ngrams, std::string_view word) {
  if (starts_a_closing(word)) return false;
  const Places places =
      after_units(ngrams.everywhere(), std::array<std::string_view, 2>{"\n", word});
  Wiped<Places> ends = {places.then("\n"), places.then(Ngrams::kMailEnd)};
  // With a family name after it.
  if (const auto step = usual_step(places); step && step->rest.size() > 1) {
    ends.push_back(step->places.then("\n"));
    ends.push_back(step->places.then(Ngrams::kMailEnd));
  }
  return count_mails(ends, 2) == 2;
}

bool Openings::has_form() const { return greeted >= kSeveralMails; }

bool Openings::is_habit() const { return has_form() && 2 * greeted > mails; }

Openings read_openings(const Mails& mails) {
  Openings openings;
  Wiped<Text> leads, marks;
  for (size_t age = 0; age < std::min(mails.size(), kNewestMails); ++age) {
    const auto& mail = mails[mails.size() - 1 - age];
    const People people = read_people(mail->to, {}, {});
    if (people.recipients.empty()) continue;
    ++openings.mails;
    const std::string_view name = people.recipients.front().given_name();
    if (!name.empty() && std::ranges::count(openings.names, name) == 0)
      openings.names.emplace_back(name);
    const std::string_view body = mail->body;
    const size_t greeting = greeting_size(body);
    const size_t start = std::min(greeting > 0 ? greeting + 1 : 0, body.size());
    const size_t end = name_end(body, start);
    if (!people.is_recipient(body.substr(start, end - start))) continue;
    leads.emplace_back(body.substr(0, start));
    const std::string_view mark = body.substr(end, 1);
    marks.emplace_back(mark == "," || mark == "!" || mark == ":" ? mark : "");
  }
  openings.greeted = leads.size();
  const auto [lead, with_lead] = commonest(leads);
  const auto [mark, with_mark] = commonest(marks);
  openings.lead = lead;
  openings.mark = mark;
  openings.lead_chance = chance_of(with_lead, openings.mails);
  openings.mark_chance = chance_of(with_mark, openings.greeted);
  return openings;
}

}  // namespace ec
