#pragma once

#include <string_view>

#include "base/text/language_tag.h"
#include "base/text/tokenizer.h"
#include "engine/bundle/manifest.h"
#include "language/people/addressee.h"
#include "language/people/people.h"
#include "language/pii/secrets.h"
#include "sources/mail/facts.h"

namespace ec {

// Of a field, and of each end of the mail being answered. The template's budget cuts further.
constexpr size_t kFieldBytes = 4096;

// As the host gave them, in any spelling.
struct ContextFields {
  std::string_view subject;
  std::string_view previous;
  std::string_view to;
  std::string_view sender = {};
  std::string_view language = {};  // a BCP 47 tag; empty if the host does not know
};

// What the model reads before the typed text.
struct Context {
  Tokens tokens;
  Text spelled;  // the fields, also past their budgets
  Text folded;   // that in lower case
  Secrets secrets;
  People people;
  Addressees addressees;
  Facts facts;  // of the subject and the mail being answered
  LanguageTag language;
  bool is_reply = false;
  bool operator==(const Context&) const = default;
};

Context read_context(const Tokenizer& tokenizer, const ContextTemplate& layout,
                     const ContextFields& fields);

// No context has more tokens than this.
size_t most_tokens(const ContextTemplate& layout);

}  // namespace ec
