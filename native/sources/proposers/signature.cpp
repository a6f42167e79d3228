// The writer's name under a closing, in a phrase.
#include <optional>

#include "base/text/words.h"
#include "language/people/salutations.h"
#include "sources/proposers.h"

namespace ec {
namespace {

// That the writer's given name stands on the next line after a closing and its comma.
constexpr double kSignsBelow = 0.6;
constexpr size_t kLongestOwnClosing = 4;  // words

}  // namespace

void propose_signature(const Place& place, Proposals& proposals) {
  if (!place.is_for_phrase) return;
  const std::string_view typed = own_text(place.typed), line = later_line(typed);
  std::optional<Habit> signature;
  if (place.memory != nullptr && !line.empty() &&
      (ends_in_closing(line) || count_words(line) <= kLongestOwnClosing)) {
    signature = usual_signature(place.memory->ngrams, typed);
  }
  const bool is_usual = signature.has_value(), is_below = typed.ends_with('\n');
  const std::string_view name = place.context.people.writer.called();
  if (!signature && !name.empty() && awaits_signature(typed.substr(0, typed.size() - is_below))) {
    signature = Habit{Text(is_below ? "" : "\n").append(name), kSignsBelow};
  }
  // The host may have put it there already.
  if (!signature || trimmed(place.after).starts_with(trimmed(signature->text))) return;
  proposals.push_back({.text = signature->text,
                       .source = is_usual ? Source::kProfile : Source::kMail,
                       .kind = "signature",
                       .chance = signature->chance,
                       .is_recalled = is_usual,
                       .is_customary = true,
                       .ends_phrase = true});
}

}  // namespace ec
