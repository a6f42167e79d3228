#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "judge/policy/harm.h"
#include "judge/policy/language_lists.h"
#include "judge/policy/word_set.h"
#include "language/people/people.h"

namespace ec {

enum class Ruling : uint8_t {
  kAllowed,
  kPronoun,  // withheld only because it would be a guess
  kBlocked,
};

// A suggestion in its place. All three are normalised.
struct Insertion {
  std::string_view typed;
  std::string_view text;
  std::string_view after;
};

// What is never suggested: the host's words, the built-in lists of profanity, sexual words, harm
// and gendered pronouns, and those of the bundle's language.
class BlockList {
 public:
  // `allowed` is taken off all lists but the host's, and its entry "pronouns" lifts all of those.
  // The language must outlive it.
  BlockList(std::span<const std::string> blocked, std::span<const std::string> allowed,
            const Language* language = nullptr);

  // The names of `people` are not subject to the built-in lists, where they stand as names.
  Ruling judge(const Insertion& insertion, const People& people) const;
  bool is_pronoun(std::string_view word) const;
  bool is_blocked_by_host(const Insertion& insertion) const;

 private:
  void hide_names(Text& text, size_t from, const People& people) const;

  WordSet of_host_;
  WordSet offensive_;
  WordSet pronouns_;
  WordSet innocent_;
  HarmRules harm_;
  std::optional<LanguageLists> of_language_;
};

}  // namespace ec
