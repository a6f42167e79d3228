#include "judge/policy/language_lists.h"

#include <algorithm>

namespace ec {

LanguageLists::LanguageLists(const Language& language, std::span<const std::string> pronouns)
    : dictionary_(language.dictionary),
      blocked_(language.lists.blocked),
      harm_(language.lists.harm),
      pronouns_(pronouns),
      innocent_(language.lists.innocent) {}

bool LanguageLists::blocks(std::string_view text, size_t from, size_t to) const {
  const size_t sentence = from - last_sentence(text.substr(0, from)).size();
  return matches(blocked_, text, from, to) || matches(harm_, text, sentence, to);
}

bool LanguageLists::has_pronoun(std::string_view text, size_t from, size_t to) const {
  return matches(pronouns_, text, from, to);
}

// How many of its ends lie inside words that it has only a part of. 其他 has one in 尤其他.
int LanguageLists::count_loose_ends(std::string_view text, Word match) const {
  int count = 0;
  for (const Word& word : dictionary_.find_words(text, match.begin, Ending::kOpen)) {
    if (word.begin >= match.end) break;
    count += (word.begin < match.begin && word.end < match.end) ||
                     (word.begin > match.begin && word.end > match.end)
                 ? 1
                 : 0;
  }
  return count;
}

bool LanguageLists::matches(const WordSet& set, std::string_view text, size_t from,
                            size_t to) const {
  if (set.empty()) return false;
  return std::ranges::any_of(set.find(text, from, to), [&](const Word& match) {
    if (count_loose_ends(text, match) == 2) return false;
    return std::ranges::all_of(
        innocent_.find(text, match.begin, match.end),
        [&](const Word& innocent) { return count_loose_ends(text, innocent) > 0; });
  });
}

}  // namespace ec
