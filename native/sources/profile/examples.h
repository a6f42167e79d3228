// Earlier mail that is like a draft, for the model to read before that draft's context.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/text/tokenizer.h"
#include "engine/bundle/manifest.h"
#include "sources/profile/ngrams.h"

namespace ec {

struct Examples {
  Tokens tokens;  // none where the writer has no mail that would help
  Text folded;    // their text, in lower case
  Text sources;   // the whole sentences that they are cut from, as patterns

  // Whether a sentence that ends so follows one of the sources further than the audience allows.
  // Each run of an example is allowed, but the model can join them into what one person was told.
  bool retells(const Ngrams& ngrams, std::string_view sentence) const;
};

// `about` is the draft's context, in lower case. The mails are framed as `layout` frames a body.
Examples find_examples(const Ngrams& ngrams, std::string_view about, const Addressees& addressees,
                       const Tokenizer& tokenizer, const ContextTemplate& layout,
                       size_t most_tokens);

}  // namespace ec
