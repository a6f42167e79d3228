// What a writer does in the same way in mail after mail.
#pragma once

#include <optional>
#include <string_view>

#include "sources/profile/mail.h"
#include "sources/profile/ngrams.h"

namespace ec {

struct Habit {
  Text text;
  double chance;
  bool is_firm = false;  // it is frequent, and hardly any mail has gone another way
};

// How the writer has mostly gone on from this sentence: the rest of a word, the next word, or a
// mark of punctuation. None unless several mails agree.
std::optional<Habit> usual_continuation(const Ngrams& ngrams, std::string_view typed);

// That this sentence goes on with a space and one of the words, if several mails have it so.
double chance_of_any(const Ngrams& ngrams, std::string_view typed, const Wiped<Text>& words);

// The line breaks and the name that have mostly followed the text's last line.
std::optional<Habit> usual_signature(const Ngrams& ngrams, std::string_view typed);

// Whether several mails have the word alone on a line, or at the start of their last one.
bool signs_with(const Ngrams& ngrams, std::string_view word);

// How the newest mails to a named recipient open.
struct Openings {
  size_t mails = 0;
  size_t greeted = 0;  // those that open with the recipient's name, after a greeting or alone
  Text lead;           // what most often stands before the name, such as "Hello "
  Text mark;           // and after it
  Wiped<Text> names;   // of their recipients, each once
  double lead_chance = 0;
  double mark_chance = 0;  // once the name is there

  // Whether `lead` and `mark` rest on several mails.
  bool has_form() const;
  bool is_habit() const;
};
Openings read_openings(const Mails& mails);

}  // namespace ec
