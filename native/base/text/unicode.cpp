#include "base/text/unicode.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <span>
#include <utility>

namespace ec {
namespace {

struct Entry {
  char32_t code;
  uint32_t value;
};
struct Decomposition {
  char32_t code, first, second;
};
struct Composition {
  char32_t first, second, code;
};

#include "base/text/unicode_tables.inc"

constexpr uint32_t run_value(std::span<const Entry> runs, char32_t code) {
  return std::prev(std::ranges::upper_bound(runs, code, {}, &Entry::code))->value;
}

constexpr auto kAsciiCategories = [] {
  std::array<Category, 128> categories{};
  for (char32_t code = 0; code < categories.size(); ++code) {
    categories[code] = static_cast<Category>(run_value(kCategoryRuns, code));
  }
  return categories;
}();

template <class Row>
const Row* find_row(std::span<const Row> rows, char32_t code) {
  const auto row = std::ranges::lower_bound(rows, code, {}, &Row::code);
  return row != rows.end() && row->code == code ? &*row : nullptr;
}

char32_t compose_hangul(char32_t first, char32_t second) {
  constexpr char32_t kSyllable = 0xAC00, kLead = 0x1100, kVowel = 0x1161, kTrail = 0x11A7;
  constexpr char32_t kLeads = 19, kVowels = 21, kTrails = 28;
  if (first - kLead < kLeads && second - kVowel < kVowels) {
    return kSyllable + ((first - kLead) * kVowels + second - kVowel) * kTrails;
  }
  const char32_t syllable = first - kSyllable;
  const bool open = syllable < kLeads * kVowels * kTrails && syllable % kTrails == 0;
  return open && second > kTrail && second < kTrail + kTrails ? first + second - kTrail : 0;
}

}  // namespace

Category category_of(char32_t code) {
  return code < kAsciiCategories.size() ? kAsciiCategories[code]
                                        : static_cast<Category>(run_value(kCategoryRuns, code));
}

char32_t to_lower(char32_t code) {
  if (code < 0x80) return code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code;
  const auto* row = find_row<Entry>(kLowercase, code);
  return row != nullptr ? row->value : code;
}

uint32_t combining_class(char32_t code) {
  return code < 0x300 ? 0 : run_value(kCombiningRuns, code);
}

CodePair decompose(char32_t code) {
  const auto* row = code < 0xC0 ? nullptr : find_row<Decomposition>(kDecompositions, code);
  return row != nullptr ? CodePair{row->first, row->second} : CodePair{};
}

char32_t compose(char32_t first, char32_t second) {
  if (second < 0x300) return 0;
  const auto key = [](const Composition& row) { return std::pair(row.first, row.second); };
  const auto* row = std::ranges::lower_bound(kCompositions, std::pair(first, second), {}, key);
  if (row != std::end(kCompositions) && key(*row) == std::pair(first, second)) return row->code;
  return compose_hangul(first, second);
}

}  // namespace ec
