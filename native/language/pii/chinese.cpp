// Chinese street addresses, which run from the province down to the room with no spaces.
#include <algorithm>

#include "base/text/utf8.h"
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr int kMaxCharacters = 40;
constexpr std::string_view kNumberSigns[] = {"\xE5\x8F\xB7", "\xE8\x99\x9F"};  // hao, both scripts

enum ChineseRole : uint8_t { kRoad, kArea, kBuilding, kNumeral, kLead, kOther };

Lexicon::Match word_at(const PlainText& text, size_t at) {
  static const Lexicon words("streets", {"chinese road", "chinese area", "chinese building",
                                         "chinese numeral", "chinese lead", "chinese other"});
  return words.prefix_at(text, at);
}

bool is(Lexicon::Match match, ChineseRole role) { return match && match.section == role; }
bool in_address(char c) { return wide(c) || alnum(c) || c == '-'; }
size_t previous(const PlainText& text, size_t at) {
  return at - character_before(text.view(), at).size;
}

// Past spaces too where they only set figures off from characters.
size_t next(const PlainText& text, size_t at) {
  at += character_at(text.view(), at).size;
  return text[at] == ' ' && digit(text[at - 1]) != digit(text[at + 1]) ? at + 1 : at;
}

struct Run {
  size_t end = 0;  // of the last road, area, building word or number
  int places = 0;
  bool numbered_road = false;
};

Run run_at(const PlainText& text, size_t at) {
  Run run;
  bool after_number = false, has_road = false;
  int since_word = 0;
  for (int steps = 0; steps < kMaxCharacters && in_address(text[at]) && since_word <= 8; ++steps) {
    const auto word = word_at(text, at);
    const bool place = is(word, kRoad) || is(word, kArea);
    if (is(word, kLead) && run.numbered_road) break;
    if (place || (is(word, kBuilding) && (after_number || word.end - at > 3))) {
      run.places += place ? 1 : 0;
      run.numbered_road = run.numbered_road || (has_road && after_number && since_word <= 8);
      has_road = has_road || is(word, kRoad);
      run.end = word.end;
      since_word = 0;
    } else if (digit(text[at]) && run.end == at) {
      // A room number needs no word after it.
      const size_t end = text.skip(at, [](char c) { return digit(c) || c == '-'; }, 12);
      if (!wide(text[end])) run.end = end;
    } else if (!alnum(text[at])) {
      ++since_word;
    }
    after_number = alnum(text[at]) || is(word, kNumeral);
    at = next(text, word ? previous(text, word.end) : at);
  }
  return run;
}

// Back from the house number to the start of the clause, or to a word such as "to" or "at".
size_t start_before(const PlainText& text, size_t at) {
  for (int steps = 0; steps < kMaxCharacters && at > 0; ++steps) {
    const bool spaced = text[at - 1] == ' ' && digit(text[at]) != digit(text[at - 2]);
    const size_t before = previous(text, spaced ? at - 1 : at);
    if (before == at || !(wide(text[before]) || digit(text[before]))) break;
    if (is(word_at(text, before), kLead)) break;
    at = before;
  }
  return at;
}

}  // namespace

size_t cued_chinese_street_end(const PlainText& text, size_t at) {
  if (!wide(text[at])) return 0;
  const Run run = run_at(text, at);
  return run.places >= 2 || run.numbered_road ? run.end : 0;
}

void find_chinese_streets(const PlainText& text, Spans& spans) {
  for (const std::string_view sign : kNumberSigns) {
    for (size_t at = 0; (at = text.view().find(sign, at)) != std::string_view::npos; ++at) {
      const size_t begin = start_before(text, at);
      const Run run = run_at(text, begin);
      if (!run.numbered_road || run.end <= at) continue;
      spans.push_back({begin, run.end, PiiKind::kStreetAddress});
      at = run.end - 1;
    }
  }
}

}  // namespace ec::pii
