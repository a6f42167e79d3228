#include "sources/lexicon/word_shapes.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text/casing.h"
#include "language/words/word_list.h"

namespace ec {
namespace {

constexpr size_t kShortestStem = 3, kShortestRoot = 4, kShortestStemOfLetter = 6,
                 kShortestMisspelling = 5;
// Counts in the lexicon.
constexpr double kLeastStemCount = 0.3, kLeastPartCount = 10, kFunctionWord = 2000;
constexpr double kLeastSecondWord = 50, kLeastAfterPrefix = 400;

struct Affixes {
  std::vector<std::string> negating = built_in_section("affixes", "negating");
  std::vector<std::string> prefixes = built_in_section("affixes", "prefixes");
  std::vector<std::string> suffixes = built_in_section("affixes", "suffixes");
};

const Affixes& affixes() {
  // Never destroyed: the worker may still run while the host exits.
  static const Affixes& all = *new Affixes();
  return all;
}

bool is_among(const std::vector<std::string>& list, std::string_view affix) {
  return std::ranges::find(list, affix) != list.end();
}

// Of its commonest form; 0 if the lexicon has none.
double count_of_key(const Lexicon& lexicon, std::string_view key) {
  const auto node = lexicon.is_empty() ? std::nullopt : lexicon.trie().find(key);
  const Wiped<uint32_t> best = lexicon.commonest(node ? lexicon.forms_at(*node) : Range{}, 1);
  return best.empty() ? 0 : lexicon.count_of(best[0]);
}

// A name gives no new words.
bool is_stem(const Lexicon& lexicon, std::string_view key) {
  const auto entry = lexicon.find(key);
  return entry && entry->count >= kLeastStemCount && !starts_with_capital(entry->form);
}

// Only as English spells it: "haveing" and "houres" are slips.
bool has_suffix(const Lexicon& lexicon, std::string_view key, std::string_view suffix) {
  if (!key.ends_with(suffix) || key.size() < suffix.size() + kShortestStem) return false;
  const Text stem(key.substr(0, key.size() - suffix.size()));
  const auto has_letter = [](std::string_view letters, char letter) {
    return letters.find(letter) != Text::npos;
  };
  if (!has_letter("aeiouy", suffix[0])) return is_stem(lexicon, stem);
  if (stem.back() == 'e' || (suffix == "es" && !has_letter("hosxz", stem.back()))) return false;
  const bool is_doubled = stem.back() == stem[stem.size() - 2];
  return is_stem(lexicon, stem) || is_stem(lexicon, stem + 'e') ||
         (is_doubled && is_stem(lexicon, stem.substr(0, stem.size() - 1)));
}

bool has_opposite(const Lexicon& lexicon, std::string_view word) {
  return std::ranges::any_of(affixes().negating, [&](const std::string& prefix) {
    return prefix.size() > 1 && count_of_key(lexicon, Text(prefix).append(word)) > 0;
  });
}

// Whether `other` has lost the prefix of `word`.
bool loses_prefix(const Lexicon& lexicon, std::string_view word, std::string_view prefix,
                  std::string_view other, bool is_typed) {
  const std::string_view stem = word.substr(prefix.size());
  const double count = count_of_key(lexicon, stem);
  if (other == stem) {
    // "aand" has a doubled letter, and "nd" has dropped one.
    if (is_typed) return !(prefix.size() == 1 && stem[0] == prefix[0] && count >= kFunctionWord);
    return count >= kLeastStemCount || prefix.size() > 1;
  }
  if (count == 0 || stem.size() < kShortestStem) return false;
  // "a lot" and "in fact" are two words, but "a typical" is another thing.
  if (other.starts_with(Text(prefix) + ' '))
    return count < kLeastAfterPrefix || (prefix != "in" && prefix != "a" && prefix != "an") ||
           has_opposite(lexicon, stem);
  if (other.starts_with(prefix)) return false;
  // Another form of the stem, as "liquids" is for "illiquid".
  const size_t root = std::max(stem.size() - 2, kShortestRoot);
  if (stem.size() >= root && other.starts_with(stem.substr(0, root))) return true;
  // Most words that start with one letter of these have no prefix.
  if (prefix.size() == 1 && stem.size() < kShortestStemOfLetter) return false;
  const bool has_stem = other.ends_with(stem);
  const std::string_view lead = other.substr(0, has_stem ? other.size() - stem.size() : 0);
  // "Imtried" has a letter in the place of a space.
  if (lead == "i " && count >= kLeastSecondWord) return false;
  if (is_typed) return has_stem && (lead.size() == 1 || !is_among(affixes().negating, lead));
  return has_stem && lead.size() > 1 && is_among(affixes().prefixes, lead);
}

bool loses_a_prefix(const Lexicon& lexicon, std::string_view word, std::string_view other,
                    bool is_typed) {
  return std::ranges::any_of(affixes().negating, [&](const std::string& prefix) {
    return word.size() > prefix.size() + 1 && word.starts_with(prefix) &&
           loses_prefix(lexicon, word, prefix, other, is_typed);
  });
}

}  // namespace

WordShape shape_of(const Lexicon& lexicon, std::string_view key) {
  WordShape shape;
  for (size_t at = 1; at + kShortestStem <= key.size(); ++at) {
    const std::string_view head = key.substr(0, at);
    const double count = count_of_key(lexicon, key.substr(at));
    shape.has_prefix |= at > 1 && is_stem(lexicon, key.substr(at)) &&
                        (is_among(affixes().negating, head) || is_among(affixes().prefixes, head));
    shape.is_compound |=
        at >= kShortestStem && std::min(count, count_of_key(lexicon, head)) >= kLeastPartCount;
  }
  shape.has_suffix = std::ranges::any_of(affixes().suffixes, [&](const std::string& suffix) {
    return has_suffix(lexicon, key, suffix);
  });
  return shape;
}

bool is_misspelling_of(std::string_view meant, std::string_view key) {
  if (key.size() < kShortestMisspelling || key.front() != meant.front() ||
      key.back() != meant.back()) {
    return false;
  }
  const auto consonants = [](std::string_view word) {
    Text letters(word);
    std::erase_if(letters, [](char c) { return std::string_view("aeiouy").find(c) != Text::npos; });
    letters.erase(std::unique(letters.begin(), letters.end()), letters.end());
    return letters;
  };
  // Many a word of five letters has another's consonants.
  return (key.size() > kShortestMisspelling && consonants(meant) == consonants(key)) ||
         std::ranges::is_permutation(meant, key);
}

bool is_stretched(const Lexicon& lexicon, std::string_view key) {
  for (size_t at = 2; at < key.size(); ++at) {
    if (key[at] != key[at - 1] || key[at] != key[at - 2]) continue;
    if (count_of_key(lexicon, Text(key).erase(at, 1)) >= kLeastPartCount) return false;
    return at + 1 == key.size() || key[at + 1] == key[at] ||
           count_of_key(lexicon, Text(key).erase(at - 1, 2)) > 0;
  }
  return false;
}

bool differs_in_negating_prefix(const Lexicon& lexicon, std::string_view typed,
                                std::string_view meant) {
  return loses_a_prefix(lexicon, typed, meant, true) ||
         loses_a_prefix(lexicon, meant, typed, false);
}

}  // namespace ec
