// The street line of an address: "1420 Maple Street", "12 rue de Rivoli", "Hauptstrasse 5".
#include <algorithm>

#include "language/pii/digits.h"
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr int kMaxNameWords = 6;

enum StreetRole : uint8_t {
  kSuffix,
  kMaybeSuffix,
  kPrefix,
  kMaybePrefix,
  kBox,
  kDirection,
  kParticle
};

Lexicon::Match street_word_at(const PlainText& text, size_t at) {
  static const Lexicon words("streets",
                             {"after the name", "after the name, also a word", "before the name",
                              "before the name, also a word", "box", "direction", "particle"});
  return words.word_at(text, at);
}

// "Hauptstrasse", "Kalverstraat", "Mannerheimintie".
bool has_street_ending(const PlainText& text, size_t begin, size_t end) {
  static const Lexicon endings("streets", {"ending"});
  for (size_t at = std::max(begin + 3, end - std::min(end, size_t{9})); at + 3 <= end; ++at) {
    if (endings.word_at(text, at).end == end) return true;
  }
  return false;
}

// "12", "221B", "12-14" or "3/7", but no part of a time, an amount or a longer number.
size_t house_number_end(const PlainText& text, size_t at) {
  size_t end = text.skip(at, digit, 5);
  if (end == at) return 0;
  if (one_of(text[end], "-/") && digit(text[end + 1])) end = text.skip(end + 1, digit, 4);
  if (letter(text[end]) && !letter(text[end + 1])) ++end;
  const bool goes_on = one_of(text[end], ".,:/-") && digit(text[end + 1]);
  return alnum(text[end]) || text[end] == '%' || goes_on ? 0 : end;
}

size_t ordinal_end(const PlainText& text, size_t at) {
  const size_t end = text.skip(at, digit, 3);
  const bool ordinal =
      text.has(end, "st") || text.has(end, "nd") || text.has(end, "rd") || text.has(end, "th");
  return end > at && ordinal && !alnum(text[end + 2]) ? end + 2 : 0;
}

// The words between the house numbers.
struct Name {
  size_t end = 0;
  size_t suffix_end = 0;  // of the last "Street", if the words up to it make a name
  int words = 0;
  bool capitalised = true;
  bool marked = false;  // by "Rue", "Street" or "-strasse"
};

Name name_at(const PlainText& text, size_t at, bool any_case) {
  Name name;
  bool prefixed = false, directed = false;
  for (int steps = 0; steps < kMaxNameWords && unit_end(text, at) == 0; ++steps) {
    const size_t ordinal = ordinal_end(text, at);
    size_t end = std::max(ordinal, name_end(text, at));
    if (end == at) break;
    auto word = street_word_at(text, at);
    if (word.end < end) word = {};
    const auto is = [&](StreetRole role) { return word && word.section == role; };
    const bool capital = upper(text[at]) || ordinal != 0;
    const bool short_form = end - at == 1 || (word && end - at <= 4);
    if (name.words > 0 && (is(kSuffix) || (is(kMaybeSuffix) && capital && name.capitalised) ||
                           (is(kMaybeSuffix) && any_case))) {
      name.suffix_end = end;
      name.marked = name.marked || is(kSuffix);
    } else if (is(kDirection)) {
      if (name.suffix_end == at - 1 && capital) name.suffix_end = end;
      directed = true;
    } else if (steps == 0 && (is(kPrefix) || (is(kMaybePrefix) && capital))) {
      prefixed = true;
      any_case = any_case || is(kPrefix);
    } else if (!(is(kParticle) && (prefixed || name.words > 0))) {
      if (name.suffix_end != 0 && !capital) break;
      if (is_common_word(text, at) && !(capital && prefixed) && !(end - at == 1 && capital)) break;
      if (!capital && name.words > 0 && name.capitalised && !has_street_ending(text, at, end))
        break;
      name.capitalised = name.capitalised && capital;
      name.marked =
          name.marked || (prefixed && (capital || any_case)) || has_street_ending(text, at, end);
      ++name.words;
      name.end = end;
    }
    if (directed && is(kDirection) && name.words == 0 && street_word_at(text, end + 1))
      ++name.words;
    name.end = std::max(name.end, name.suffix_end);
    // After "St." a new sentence may start, so only a number or a direction carries on.
    if (text[end] == '.' && short_form && name.suffix_end != end) ++end;
    if (text[end] != ' ' && !(text[end - 1] == '.' && letter(text[end]))) break;
    at = text.past(end, ' ');
  }
  return name;
}

// The number after the name: "Hauptstr. 5", "Via Roma, 12", "Calle Mayor no. 3".
size_t last_number_end(const PlainText& text, const Name& name) {
  size_t at = name.end;
  if (name.marked && (text[at] == ',' || (text[at] == '.' && !text.has(at - 6, "street")))) ++at;
  if (text[at] != ' ') return 0;
  if (text.has(at, " no. ") || text.has(at, " nr. ")) at += 4;
  const size_t end = house_number_end(text, at + 1);
  return end != 0 && unit_end(text, at + 1) == 0 ? end : 0;
}

// "PO Box 12", "PSC 4355, Box 4187".
size_t box_end(const PlainText& text, size_t at) {
  const auto word = street_word_at(text, at);
  if (!word || word.section != kBox) return 0;
  const size_t number = text.skip(word.end, [](char c) { return one_of(c, " .#:"); }, 3);
  return house_number_end(text, number);
}

// "300 Dell laptops": the name qualifies a noun.
bool qualifies_noun(const PlainText& text, const Name& name) {
  return text[name.end] == ' ' && lower(text[name.end + 1]) && !is_common_word(text, name.end + 1);
}

bool may_be_count(std::string_view number) {
  return number.size() < 3 || number.back() == '0' || is_year(number);
}

size_t line_end(const PlainText& text, size_t at, AddressCue cue) {
  const bool follows_article = text.has(at - 4, "the ") && !letter(text[at - 5]);
  std::string_view number;
  // A flat or building number may come before the house number.
  for (int numbers = 0; numbers < 2; ++numbers) {
    const size_t end = house_number_end(text, at);
    if (end == 0) break;
    const size_t next = text.past(end, ',');
    if (text[next] != ' ') return 0;
    if (next != end && street_word_at(text, next + 1).section != kPrefix) return 0;
    number = text.slice(at, end);
    at = next + 1;
  }
  if (const size_t end = box_end(text, at)) return end;
  const bool numbered = !number.empty();
  const Name name = name_at(text, at, cue == AddressCue::kSure);
  if (name.words == 0) return 0;
  const size_t last = last_number_end(text, name);
  if (numbered && name.suffix_end != 0) {
    // "500 Google Drive licences", "the 2024 Supreme Court".
    const bool counts =
        !name.marked && may_be_count(number) && (follows_article || qualifies_noun(text, name));
    const bool plain = (name.capitalised && !counts) || cue != AddressCue::kNone;
    if (plain || (name.marked && name.words <= 2)) {
      return name.suffix_end == name.end && last != 0 ? last : name.suffix_end;
    }
  }
  const bool brief = name.capitalised || name.words <= 3;
  if (name.marked && brief && name.suffix_end == 0 && numbered) return std::max(last, name.end);
  if (name.marked && last != 0 && (name.capitalised || name.words == 1 || name.suffix_end == 0)) {
    return brief && !is_year(text.slice(last - 4, last)) ? last : 0;
  }
  const size_t end = std::max(last, name.end);
  if (!numbered && last == 0) {
    return cue == AddressCue::kSure && name.marked && name.capitalised ? end : 0;
  }
  if (brief && locality_after(text, end).proves_address) return end;
  if (cue == AddressCue::kNone) return 0;
  if (last != 0)
    return brief && (numbered || (cue == AddressCue::kSure && name.capitalised)) ? end : 0;
  if (name.capitalised) return cue == AddressCue::kSure || !qualifies_noun(text, name) ? end : 0;
  if (cue == AddressCue::kSure) return brief ? end : 0;
  return name.words == 1 && !may_be_count(number) && text[end - 1] != 's' ? end : 0;
}

}  // namespace

size_t street_end(const PlainText& text, size_t at, AddressCue cue) {
  const size_t end = line_end(text, at, cue);
  return end != 0 ? locality_after(text, end).end : 0;
}

size_t corner_end(const PlainText& text, size_t at) {
  const auto side_end = [&](size_t begin) {
    if (const size_t end = line_end(text, begin, AddressCue::kSure)) return end;
    const Name name = name_at(text, begin, false);
    return name.capitalised || name.marked ? name.end : 0;
  };
  size_t first = side_end(at);
  if (first == 0) return 0;
  first = text.past(first, '.');
  if (text.has(first, " and ")) return side_end(first + 5);
  return text.has(first, " & ") ? side_end(first + 3) : 0;
}

void find_streets(const PlainText& text, Spans& spans) {
  size_t done = 0;
  const auto add = [&](size_t begin, size_t end) {
    if (end == 0) return false;
    spans.push_back({begin, end, PiiKind::kStreetAddress});
    done = end;
    return true;
  };
  const auto in_word = [](char c) { return letter(c) || one_of(c, ".-'"); };
  // Every form has a number, so prose costs only this search.
  for (size_t at = 0; (at = text.skip(at, [](char c) { return !digit(c); })) < text.size();
       at = std::max(done, text.skip(at, digit))) {
    const char before = text[at - 1];
    if (letter(before) || before == '$' || (one_of(before, ".,:/-") && digit(text[at - 2]))) {
      continue;
    }
    // The name may stand before the number. Of the starts that fit, a capital extends the shortest.
    size_t begin = text.skip_back(at, [](char c) { return one_of(c, " ,#"); }, 2);
    bool found = false;
    for (int words = 0; words < kMaxNameWords && begin > 0; ++words) {
      const size_t word = text.skip_back(begin, in_word, 40);
      if (word == begin || word < done * (found ? 0 : 1)) break;
      if (found && !upper(text[word]) && !street_word_at(text, word)) break;
      static const Lexicon units("streets", {"unit of an address"});
      const size_t unit = words == 0 && units.word_at(text, word) ? unit_end(text, word) : 0;
      const size_t end =
          unit != 0 ? locality_after(text, unit).end : street_end(text, word, AddressCue::kNone);
      if (end > at) found = add(word, end);
      if (text[word - 1] != ' ') break;
      begin = word - 1;
    }
    const size_t reached = done;
    add(at, street_end(text, at, AddressCue::kNone));
    done = std::max(done, reached);
  }
}

}  // namespace ec::pii
