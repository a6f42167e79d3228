// The numbers, amounts, dates, times and identifiers of the subject and the mail being answered.
#include <cmath>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "sources/proposers.h"

namespace ec {
namespace {

// That a given one of them starts at a place, where the model does not expect it.
constexpr double kLiteralRepeats = 1e-3;
// The model is a poor judge of digits. But of the numbers in a reply, about this share are the
// mail's, and any other agrees with a given one in each character with this chance.
constexpr double kNumberIsCopied = 0.25, kSameCharacter = 0.15;

// However much of it is typed, the writer may mean its neighbour, or put it in another form.
constexpr double kSurestNumber = 0.85;

double chance_of_number(size_t begun, size_t numbers) {
  const double own = kNumberIsCopied / static_cast<double>(numbers);
  return kSurestNumber * own / (own + (1 - kNumberIsCopied) * std::pow(kSameCharacter, begun));
}

std::string_view kind_of(std::string_view text, bool is_number, size_t begun, const Place& place) {
  if (begun == 0) return place.is_for_bar ? "listed number" : "next number";
  // Writers put an amount or a time in a form of their own, but they copy a reference.
  constexpr size_t kShortestReference = 5;
  const bool is_reference = text.size() >= kShortestReference &&
                            text.find_first_of("$:,% ") == text.npos &&
                            (text.front() == '#' || is_word_character(character_at(text, 0).code));
  return !is_number ? "identifier" : is_reference ? "reference" : "number";
}

}  // namespace

void propose_mail_literal(const Place& place, Proposals& proposals) {
  const Text lead = place.follows_word ? " " : "";
  const Text typed = Text(tail_of(place.typed, 2 * kLongestLiteral)) + lead;
  const Wiped<Literal>& all = place.context.facts.literals;
  for (const auto& [literal, rest, begun] : literals_after(all, typed)) {
    if (rest.empty()) continue;
    const bool is_number = has_digit(tail_of(typed, begun));
    proposals.push_back(
        {.text = lead + Text(rest),
         .source = Source::kMail,
         .kind = kind_of(literal->text, is_number, begun, place),
         .chance = is_number ? chance_of_number(begun, all.size()) : kLiteralRepeats,
         .begun = is_number ? 0 : begun,
         .is_copy = true,
         .keeps_kind = true,
         .needs_reading = true});
  }
}

}  // namespace ec
