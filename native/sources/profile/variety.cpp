#include "sources/profile/variety.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/hash.h"
#include "base/text/casing.h"
#include "base/text/words.h"

namespace ec {
namespace {

struct Difference {
  std::string_view american;
  std::string_view british;
};

// Only the first few tell who is writing: many Americans write "cancelled" and "grey".
constexpr auto kDifferences = std::to_array<Difference>({{"z", "s"},
                                                         {"or", "our"},
                                                         {"ter", "tre"},
                                                         {"nse", "nce"},
                                                         {"ram", "ramme"},
                                                         {"er", "re"},
                                                         {"ere", "re"},
                                                         {"eri", "ri"},
                                                         {"l", "ll"},
                                                         {"ll", "l"},
                                                         {"og", "ogue"},
                                                         {"e", "ae"},
                                                         {"e", "oe"},
                                                         {"ay", "ey"},
                                                         {"ol", "oul"},
                                                         {"sk", "sc"},
                                                         {"ice", "ise"},
                                                         {"ici", "isi"},
                                                         {"ck", "que"}});
constexpr auto kTelling = std::span(kDifferences).first<5>();

// `word` is in lower case.
Text respelled(const Lexicon& lexicon, std::string_view word,
               std::span<const Difference> differences) {
  const auto entry = lexicon.find(word);
  if (!entry || entry->variety == Variety::kAny) return {};
  const bool is_american = entry->variety == Variety::kAmerican;
  for (const auto& [american, british] : differences) {
    const std::string_view from = is_american ? american : british;
    for (size_t at = word.find(from); at != word.npos; at = word.find(from, at + 1)) {
      Text other = Text(word).replace(at, from.size(), is_american ? british : american);
      const auto found = lexicon.find(other);
      if (found && found->variety != entry->variety && !starts_with_capital(found->form))
        return other;
    }
  }
  return {};
}

// It spares most words the lookup.
bool may_tell(std::string_view word) {
  const auto has = [&](std::string_view part) { return word.find(part, 2) != word.npos; };
  return word.size() > 4 && (has("is") || has("ys") || has("z") ||
                             std::ranges::any_of(kTelling.subspan<1>(), [&](const Difference& one) {
                               return has(one.american) || has(one.british);
                             }));
}

}  // namespace

Text counterpart_of(const Lexicon& lexicon, std::string_view word) {
  const Text other = respelled(lexicon, in_lower_case(word), kDifferences);
  return is_in_capitals(word)        ? in_capitals(other)
         : starts_with_capital(word) ? capitalised(other)
                                     : other;
}

// A name keeps its spelling whoever writes it, as "Labor Day" does.
void VarietyCounts::add(const Lexicon& lexicon, std::string_view text, int sign) {
  for (const Word& place : find_words(text)) {
    const std::string_view word = place.in(text);
    if (starts_with_capital(word) || !may_tell(word)) continue;
    const auto entry = lexicon.find(word);
    if (!entry || entry->variety == Variety::kAny || respelled(lexicon, word, kTelling).empty())
      continue;
    const auto own = uses.try_emplace(hash_bytes(word)).first;
    own->second += sign;
    if (own->second == (sign > 0 ? 1 : 0))
      (entry->variety == Variety::kAmerican ? american : british) += sign;
    if (own->second == 0) uses.erase(own);
  }
}

Variety VarietyCounts::leader(std::ptrdiff_t least) const {
  if (american >= least && american > 2 * british) return Variety::kAmerican;
  return british >= least && british > 2 * american ? Variety::kBritish : Variety::kAny;
}

}  // namespace ec
