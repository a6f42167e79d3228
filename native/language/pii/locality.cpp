// What follows the street line of an address: units, town, region, country and postcode.
#include <algorithm>

#include "language/pii/digits.h"
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr int kMaxParts = 14;

// In a form, 9 is a digit and A a letter.
size_t form_end(const PlainText& text, size_t at, std::string_view form) {
  for (const char wanted : form) {
    const char c = text[at++];
    if (wanted == '9' ? !digit(c) : wanted == 'A' ? !upper(c) : c != wanted) return 0;
  }
  const bool goes_on = alnum(text[at]) || (one_of(text[at], "-./:,") && digit(text[at + 1]));
  return goes_on ? 0 : at;
}

struct Gap {
  size_t end;
  int lines = 0;
  bool comma = false;
};

// Spaces, commas, line ends and the marks that quote or list a line.
Gap gap_at(const PlainText& text, size_t at) {
  Gap gap{at};
  for (; gap.end < at + 16; ++gap.end) {
    const char c = text[gap.end];
    gap.lines += c == '\n' ? 1 : 0;
    gap.comma = gap.comma || c == ',';
    if (!blank(c) && c != ',' && (gap.lines == 0 || alnum(c) || !one_of(c, ">|*?-\x7F"))) break;
  }
  return gap;
}

}  // namespace

size_t name_end(const PlainText& text, size_t at) {
  size_t end = text.skip(at, letter, 40);
  for (int joins = 0; joins < 4 && end > at && one_of(text[end], "-'") && letter(text[end + 1]);
       ++joins) {
    end = text.skip(end + 1, letter, 40);
  }
  return alnum(text[end]) ? at : end;
}

size_t postcode_end(const PlainText& text, size_t at) {
  if (!digit(text[at]) && !digit(text[at + 1]) && !digit(text[at + 2])) return 0;
  for (const std::string_view form :
       {"99999-9999", "99999-999", "9999-999", "999-9999", "9999 AA", "999 99",  "99-999",
        "999999",     "99999",     "9999",     "A9A 9A9",  "A9A9A9",  "A9 9AA",  "A99 9AA",
        "AA9 9AA",    "AA99 9AA",  "A9A 9AA",  "AA9A 9AA", "A-9999",  "A-99999", "AA-9999"}) {
    if (const size_t end = form_end(text, at, form)) return end;
  }
  return 0;
}

size_t unit_end(const PlainText& text, size_t at) {
  static const Lexicon units("streets", {"unit of an address", "unit"});
  if (digit(text[at])) {
    const size_t word = text.skip(at, digit, 3) + 2;
    return letter(text[word - 1]) && text.has(word, " floor") ? word + 6 : 0;
  }
  const auto unit = units.word_at(text, at);
  if (!unit) return 0;
  const size_t begin = text.skip(unit.end, [](char c) { return one_of(c, " .#"); }, 3);
  size_t end = text.skip(begin, alnum, 7);
  if (text[end] == '-' && alnum(text[end + 1])) end = text.skip(end + 1, alnum, 5);
  const std::string_view label = text.slice(begin, end);
  const bool lettered = label.size() == 1 && upper(label[0]) && label != "I";
  return !alnum(text[end]) && (lettered || std::ranges::any_of(label, digit)) ? end : 0;
}

Locality locality_after(const PlainText& text, size_t at) {
  static const Lexicon regions("streets", {"region"});
  static const Lexicon joiners("streets", {"particle"});
  static const Lexicon units("streets", {"unit of an address"});
  Locality locality{at, false};
  if (text[at] == '.' && (text[at + 1] == ',' || text[at + 1] == '\n' || unit_end(text, at + 2))) {
    if (at - text.skip_back(at, letter, 5) - 1 < 4) ++at;  // "Maple St., Springfield"
  }
  int names = 0;            // since the last part that was sure
  bool capitalised = true;  // all of them
  bool set_off = false;     // from that part, by a comma or a line end
  bool after_region = false, has_postcode = false, has_unit = false, new_paragraph = false;
  for (int parts = 0; parts < kMaxParts; ++parts) {
    const Gap gap = gap_at(text, at);
    if (gap.end == at || gap.lines > 2 || (gap.lines == 2 && has_postcode)) break;
    new_paragraph = new_paragraph || gap.lines == 2;
    if (names == 0) set_off = gap.comma || gap.lines > 0 || has_postcode || has_unit;
    if (const size_t end = names == 0 && !new_paragraph ? unit_end(text, gap.end) : 0) {
      locality.proves_address = locality.proves_address || units.word_at(text, gap.end);
      locality.end = at = end;
      has_unit = true;
      continue;
    }
    if (const size_t end = has_postcode ? 0 : postcode_end(text, gap.end)) {
      if (is_year(text.slice(gap.end, end)) && !after_region && !has_unit) break;
      const bool before_town = parts == 0 && set_off && end - gap.end >= 5 && text[end] == ' ' &&
                               upper(text[end + 1]) && !is_common_word(text, end + 1);
      locality.proves_address = locality.proves_address || before_town ||
                                (after_region && names > 1 && end - gap.end >= 5);
      locality.end = at = end;
      has_postcode = capitalised = true;
      new_paragraph = false;
      names = 0;
      continue;
    }
    const size_t word = text.past(gap.end, '(');
    const auto region = regions.word_at(text, word);
    const size_t end = std::max(region.end, name_end(text, word));
    if (end == word || one_of(text[end], ":@")) break;
    after_region = region.end == end && (upper(text[word]) || !is_common_word(text, word));
    const bool joins = names > 0 && joiners.word_at(text, word).end == end;
    if (!after_region && !joins && is_common_word(text, word)) break;
    capitalised = capitalised && (upper(text[word]) || joins);
    at = word > gap.end ? text.past(end, ')') : end;
    if (text[at] == '.' && end - word <= 2 && !after_region) ++at;  // "St. Louis"
    ++names;
    // Without a postcode after them, names count only if they fill their clause or line. After one,
    // a new line is more likely a signature, unless it names a country.
    const bool closed = text[at] != ' ' || text[at + 1] == '\n' || is_common_word(text, at + 1);
    if (has_postcode && gap.lines > 0 && !after_region) break;
    if (closed && capitalised && !joins && (set_off || after_region) &&
        (!new_paragraph || after_region) &&
        (upper(text[at + 1]) || text[at] != ' ' || names <= 2)) {
      locality.end = text[at - 1] == '.' ? at - 1 : at;
    }
  }
  return locality;
}

}  // namespace ec::pii
