// The forms in which a writer has used a word: in any case, and with either apostrophe.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "sources/profile/ngrams.h"

namespace ec {

// Where units start with some bytes: after a space, and after anything else. No audience applies.
struct Form {
  Text text;
  std::array<Ngrams::Places, 2> places;

  Form(const Ngrams& ngrams, std::string_view start);
  Form then(std::string_view bytes) const;
  size_t count() const { return places[0].count() + places[1].count(); }
};

// Of a whole word, as it is spelled.
Form form_of(const Ngrams& ngrams, std::string_view word);

// Those that the mail has of the start of a word, and of a whole one. None unless the
// audience allows them, taken together.
Wiped<Form> forms_starting(const Ngrams& ngrams, std::string_view letters);
Wiped<Form> forms_of(const Ngrams& ngrams, std::string_view word);

size_t count_all(const Wiped<Form>& forms);
// Up to `most`.
size_t count_mails_with(const Wiped<Form>& forms, size_t most);

// Of the word as it is spelled, if the audience allows it in any form.
size_t count_uses(const Ngrams& ngrams, std::string_view word);
// Whether the mail has the word, but not for this audience.
bool is_withheld(const Ngrams& ngrams, std::string_view word);
// Whether the audience allows it and two mails have it. What one mail alone has may be a typing
// error or a secret. Several units are joined as in a pattern.
bool is_repeated(const Ngrams& ngrams, std::string_view text);

// Whether the word has its capitals of itself, and not from starting a sentence.
bool has_own_capitals(const Ngrams& ngrams, std::string_view word);

struct Compound {
  Text text;
  double share;  // of the uses of its first word
};
// What the word mostly starts, as "Obi" does "Obi-Harcourt".
std::optional<Compound> usual_compound(const Ngrams& ngrams, std::string_view word);

}  // namespace ec
