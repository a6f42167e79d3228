#include "language/people/placeholders.h"

#include <algorithm>

#include "base/text/casing.h"
#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/salutations.h"

namespace ec {
namespace {

struct Placeholder {
  std::string_view mark, pronoun, possessive;
};
constexpr Placeholder kRecipientsPlace{"{to}", "you", "your"};
constexpr Placeholder kWritersPlace{"{sender}", "me", "my"};

// What the word before a name makes of it.
constexpr std::string_view kBeforeObject = " about ask by call contact email for from to with ";
constexpr std::string_view kBeforeAddressed =
    " again cheers much regards sorry thanks welcome you ";
constexpr std::string_view kBeforeIntroduced = " am are as called i'm is it's name's ";

bool is_among(std::string_view words, std::string_view word) {
  return !word.empty() && words.find(" " + fold_case(word) + " ") != words.npos;
}

std::string_view name_for(const Person& person) {
  for (const std::string_view name : {person.called(), person.given_name()}) {
    if (!name.empty()) return name;
  }
  return person.formal();
}

std::string_view without_last(std::string_view text, std::string_view marks) {
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

std::string_view without_first(std::string_view text, std::string_view marks) {
  return text.substr(std::min(text.find_first_not_of(marks), text.size()));
}

Text without_sentence(std::string_view before, std::string_view after) {
  before.remove_suffix(last_sentence(before).size());
  size_t end = 0;
  for (bool has_ended = false; end < after.size() && after[end] != '\n';) {
    const auto [code, size] = character_at(after, end);
    if (has_ended && code == ' ') break;
    has_ended = ends_sentence(code);
    end += size;
  }
  after = without_first(after.substr(end), " ");
  const bool was_line = before.empty() || before.ends_with('\n');
  if (!after.empty() && !after.starts_with('\n')) return Text(before).append(after);
  if (!was_line) return Text(without_last(before, " ")).append(after);
  // It leaves no empty line behind.
  if (before.empty() || before.ends_with("\n\n") || after.empty()) {
    return after.empty() ? Text(without_last(before, "\n"))
                         : Text(before).append(without_first(after, "\n"));
  }
  return Text(before).append(after.substr(1));
}

Text without_name(std::string_view before, std::string_view after, const Placeholder& place) {
  const std::string_view sentence = last_sentence(before), lead = without_last(before, " ");
  const std::string_view word = lead.substr(last_word_start(lead));
  for (const std::string_view ending : {"'s", "’s"}) {
    if (!after.starts_with(ending)) continue;
    return Text(before)
        .append(sentence.empty() ? capitalised(place.possessive) : Text(place.possessive))
        .append(after.substr(ending.size()));
  }
  const std::string_view next = without_first(after, " ");
  const bool ends_line = next.empty() || next.starts_with('\n');
  const bool ends_clause = ends_line || is_closing_punctuation(character_at(next, 0).code);
  if (find_words(sentence).empty()) {
    // "{to}, thanks for writing", but not "{sender} here" or "{sender} will call".
    const std::string_view rest = without_first(after, " ,:|-");
    if (!ends_line && rest.size() < next.size() && !rest.empty() && !rest.starts_with('\n'))
      return Text(before).append(capitalised(rest));
    return without_sentence(before, after);
  }
  if (is_among(kBeforeObject, word)) return Text(before).append(place.pronoun).append(after);
  if (fold_case(trimmed(sentence)) == "dear")
    return Text(before.substr(0, before.size() - sentence.size())).append("Hello").append(after);
  const bool is_addressed = greeting_size(sentence) == trimmed(sentence).size() ||
                            is_among(kBeforeAddressed, word) || lead.ends_with(',');
  if (is_addressed || (ends_clause && !is_among(kBeforeIntroduced, word))) {
    const bool keeps_comma = lead.ends_with(',') && (ends_line || !ends_clause);
    return Text(keeps_comma ? lead : without_last(lead, " ,-")).append(after);
  }
  return without_sentence(before, after);
}

void fill_in(Text& text, const Placeholder& place, std::string_view name) {
  for (size_t at = 0; (at = text.find(place.mark, at)) != Text::npos;) {
    const std::string_view whole = text;
    if (name.empty()) {
      text = without_name(whole.substr(0, at), whole.substr(at + place.mark.size()), place);
      at = 0;
    } else {
      text.replace(at, place.mark.size(), name);
      at += name.size();
    }
  }
}

}  // namespace

bool has_placeholder(std::string_view text) {
  return text.find(kRecipientsPlace.mark) != text.npos ||
         text.find(kWritersPlace.mark) != text.npos;
}

Text with_names(std::string_view text, const People& people) {
  Text filled(text);
  fill_in(filled, kRecipientsPlace,
          people.recipients.size() == 1 ? name_for(people.recipients[0]) : "");
  fill_in(filled, kWritersPlace, people.is_writer_guessed ? "" : name_for(people.writer));
  return filled;
}

}  // namespace ec
