#include "language/pii/sentence.h"

#include <algorithm>
#include <array>

#include "base/text/casing.h"
#include "base/text/utf8.h"
#include "language/people/salutations.h"

namespace ec::pii {
namespace {

constexpr size_t kWordsInValue = 3;  // "Snorkelbadger, I think."
constexpr size_t kWordsInLine = 8;   // with no full stop
constexpr size_t kWordsInSalutation = 4;

// "dana [at] example [dot] org", however it is spaced.
bool spells_address(const Sentence& sentence) {
  constexpr std::array kSigns = {" @", "@ ", "[at]", "(at)", "{at}", " AT "};
  const auto holds = [&](const char* sign) { return sentence.text.find(sign) != Text::npos; };
  return sentence.has(Term::kDomain) && std::ranges::any_of(kSigns, holds);
}

// "Send it to Larkspur House".
bool names_place(const Sentence& sentence) {
  const auto& terms = sentence.terms;
  const auto is_capitalised = [&](size_t index) {
    return starts_with_capital(terms[index].place.in(sentence.text));
  };
  for (size_t at = sentence.first(Term::kGoesTo) + 2; at < terms.size(); ++at) {
    if (terms[at].is(Term::kPlace) && is_capitalised(at) && is_capitalised(at - 1)) return true;
  }
  return false;
}

}  // namespace

size_t Sentence::first(Term::Role role, size_t from) const {
  while (from < terms.size() && !terms[from].is(role)) ++from;
  return from;
}

size_t Sentence::value_after(size_t topic) const {
  for (size_t index = topic; index < terms.size(); ++index) {
    const size_t end = index + 1 < terms.size() ? terms[index + 1].place.begin : text.size();
    const std::string_view gap = Word{terms[index].place.end, end}.in(text);
    if (terms[index].is(Term::kStates) || gap.find_first_of(":=\t") != gap.npos ||
        gap.find("：") != gap.npos) {
      return index + 1;
    }
  }
  return SIZE_MAX;
}

bool Sentence::gives_address() const { return spells_address(*this) || names_place(*this); }

bool Sentence::is_finished() const {
  return ends_sentence(character_before(text, text.size()).code);
}

bool Sentence::is_short() const {
  const bool is_row = text.find_first_of("\t|") != text.npos;
  return is_row || terms.size() <= (is_finished() ? kWordsInValue : kWordsInLine);
}

bool Sentence::points_back() const {
  return first(Term::kPointsBack) < std::min<size_t>(terms.size(), 2);
}

bool Sentence::announces() const {
  return !is_finished() && value_after(terms.size() - 1) == terms.size();
}

bool Sentence::is_salutation() const {
  return terms.size() <= kWordsInSalutation && (greeting_size(text) > 0 || ends_in_closing(text));
}

}  // namespace ec::pii
