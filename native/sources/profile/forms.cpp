#include "sources/profile/forms.h"

#include <algorithm>
#include <utility>

#include "base/text/casing.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

constexpr size_t kMostForms = 8;
constexpr size_t kMostHyphens = 3;

Text whole(std::string_view unit) { return Text(unit) += Ngrams::kUnitEnd; }

std::array<Text, 2> ways_to_write(std::string_view character) {
  if (is_apostrophe(character_at(character, 0).code)) return {"'", "’"};
  const Text lower = in_lower_case(character);
  return {Text(character), lower == character ? in_capitals(character) : lower};
}

// The form with the next part, if over two thirds of `uses` have the same one.
std::optional<Form> with_next_part(const Ngrams& ngrams, const Form& form, size_t uses) {
  const Form hyphened = form.then(whole("-"));
  for (const Ngrams::Places& places : hyphened.places) {
    for (const std::string_view part : places.sample(2)) {
      if (!is_letter(character_at(part, 0).code) || part.find('0') != part.npos) continue;
      Form longer = hyphened.then(whole(part));
      if (3 * longer.count() > 2 * uses && count_mails(longer.places, 2) == 2 &&
          ngrams.allows(longer.places))
        return longer;
    }
  }
  return std::nullopt;
}

Wiped<Ngrams::Places> places_of_all(const Wiped<Form>& forms) {
  Wiped<Ngrams::Places> all;
  for (const Form& form : forms) all.insert(all.end(), form.places.begin(), form.places.end());
  return all;
}

}  // namespace

Form::Form(const Ngrams& ngrams, std::string_view start)
    : text(start),
      places{ngrams.unfiltered().then(Text(" ").append(start)), ngrams.unfiltered().then(start)} {}

Form Form::then(std::string_view bytes) const {
  Form longer = *this;
  longer.text += bytes;
  for (Ngrams::Places& own : longer.places) own = own.then(bytes);
  return longer;
}

Form form_of(const Ngrams& ngrams, std::string_view word) { return {ngrams, whole(word)}; }

Wiped<Form> forms_starting(const Ngrams& ngrams, std::string_view letters) {
  Wiped<Form> forms = {Form(ngrams, {})};
  for (size_t at = 0; at < letters.size() && !forms.empty(); at += character_at(letters, at).size) {
    const std::array<Text, 2> ways =
        ways_to_write(letters.substr(at, character_at(letters, at).size));
    for (const Form& form : std::exchange(forms, {})) {
      for (size_t way = 0; way < (ways[0] == ways[1] ? 1U : 2U); ++way) {
        Form longer = form.then(ways[way]);
        if (longer.count() > 0 && forms.size() < kMostForms) forms.push_back(std::move(longer));
      }
    }
  }
  if (!letters.empty() && !ngrams.allows(places_of_all(forms))) forms.clear();
  return forms;
}

Wiped<Form> forms_of(const Ngrams& ngrams, std::string_view word) {
  Wiped<Form> forms = forms_starting(ngrams, whole(word));
  for (Form& form : forms) form.text.pop_back();
  return forms;
}

size_t count_all(const Wiped<Form>& forms) {
  size_t count = 0;
  for (const Form& form : forms) count += form.count();
  return count;
}

size_t count_mails_with(const Wiped<Form>& forms, size_t most) {
  return count_mails(places_of_all(forms), most);
}

size_t count_uses(const Ngrams& ngrams, std::string_view word) {
  const Form form = form_of(ngrams, word);
  return ngrams.allows(form.places) || !forms_of(ngrams, word).empty() ? form.count() : 0;
}

bool is_withheld(const Ngrams& ngrams, std::string_view word) {
  return form_of(ngrams, word).count() > count_uses(ngrams, word);
}

bool is_repeated(const Ngrams& ngrams, std::string_view text) {
  const Form form = form_of(ngrams, text);
  return (count_mails(form.places, 2) == 2 && ngrams.allows(form.places)) ||
         count_mails_with(forms_of(ngrams, text), 2) == 2;
}

bool has_own_capitals(const Ngrams& ngrams, std::string_view word) {
  const Text lower = in_lower_case(word);
  if (lower == word) return false;
  const Form form = form_of(ngrams, word);
  size_t own = form.count();
  if (capitalised(lower) == word) {
    own = form.places[0].count();
    for (const std::string_view mark : {".", "!", "?", ":"}) {
      const size_t starts = ngrams.unfiltered().then(whole(mark) + ' ' + whole(word)).count();
      own -= std::min(own, starts);
    }
  }
  return own > form_of(ngrams, lower).count();
}

std::optional<Compound> usual_compound(const Ngrams& ngrams, std::string_view word) {
  Form form = form_of(ngrams, word);
  const size_t uses = form.count();
  size_t hyphens = 0;
  for (; hyphens < kMostHyphens; ++hyphens) {
    std::optional<Form> longer = with_next_part(ngrams, form, uses);
    if (!longer) break;
    form = std::move(*longer);
  }
  if (hyphens == 0) return std::nullopt;
  std::erase(form.text, Ngrams::kUnitEnd);
  return Compound{form.text, static_cast<double>(form.count()) / static_cast<double>(uses)};
}

}  // namespace ec
