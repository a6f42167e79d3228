// What a source may know of the place at the cursor. All text is normalised.
#pragma once

#include <functional>
#include <string_view>

#include "base/text/dictionary.h"
#include "language/mail/own_text.h"
#include "sources/lexicon/lexicon.h"
#include "sources/mail/context.h"
#include "sources/profile/examples.h"
#include "sources/profile/memory.h"

namespace ec {

struct Place {
  const Context& context;
  const Memory* memory;       // none with no profile, or an empty one
  const EntryIndex* entries;  // none if the profile has none
  const Examples* examples;   // none if the model reads none
  const Lexicon& lexicon;
  const Dictionary& dictionary;
  std::string_view typed;  // in a phrase's tail, with the pieces so far
  std::string_view after;
  bool follows_word = false;  // in a tail, where the last word is known to be whole
  bool is_for_phrase = false;
  bool is_for_bar = false;
  bool may_replace = false;  // the host can put a suggestion in the place of typed text
  size_t max_words = 0;      // the host's limit, if it has set one
  // The model's chance for the first token of a text that follows `typed`.
  std::function<double(std::string_view)> chance_of_start;
};

// Less the quote that a reply stands below.
inline std::string_view own_text(std::string_view typed) {
  return typed.substr(own_text_start(typed));
}

}  // namespace ec
