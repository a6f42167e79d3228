// What a mail states that a reply may repeat and a habit must not contradict. All text is
// normalised, and has nothing that is withheld.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"
#include "sources/mail/literals.h"

namespace ec {

enum class FactKind : uint8_t { kNone, kMonth, kDay, kCount, kName };

// A thing of which a mail usually means one.
struct Fact {
  FactKind kind = FactKind::kNone;
  Text word;       // as it is offered, so "November" for "Nov"
  Text lead = {};  // the word before it, in lower case
  Text run = {};   // of a name: all the words with a capital that it stands among
  bool operator==(const Fact&) const = default;
};

struct Facts {
  Wiped<Fact> stated;
  Wiped<Literal> literals;
  Wiped<Text> words;      // each once, in the case of its first use
  Wiped<Text> ruled_out;  // as "Mark" is by "not to Mark", in lower case
  bool has_bad_news = false;

  // A subject has capitals at its start for a reason, and a sentence has them anyway.
  void add(std::string_view text, bool is_subject = false);
  // Only to `stated` and `ruled_out`.
  void add_stated(std::string_view text, bool is_subject = false);
  bool rules_out(std::string_view word) const;
  bool operator==(const Facts&) const = default;
};

// What the word is, where it follows `before`.
Fact fact_of(std::string_view before, std::string_view word);

// These take a word in any case.
bool is_negation(std::string_view word);
bool is_decision(std::string_view word);
bool is_cheer(std::string_view word);

}  // namespace ec
