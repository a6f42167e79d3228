// International bank account numbers, solid or in groups of four.
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr size_t kMinSize = 15, kMaxSize = 34;

unsigned with_character(unsigned remainder, char c) {
  if (digit(c)) return (remainder * 10 + static_cast<unsigned>(c - '0')) % 97;
  return (remainder * 100 + static_cast<unsigned>(lowered(c) - 'a') + 10) % 97;
}

// The checksum tells where a number ends among words. A mistyped or unfinished one is private too,
// so without a checksum it ends at the last group with a digit.
size_t iban_end(const PlainText& text, size_t begin) {
  size_t size = 4, digits = 2, checked_end = 0, likely_end = 0;
  unsigned remainder = 0;
  for (size_t at = begin + 4;;) {
    const size_t group = one_of(text[at], " -") ? at + 1 : at;
    at = text.skip(group, alnum, kMaxSize);
    size += at - group;
    if (at == group || size > kMaxSize) break;
    const size_t digits_before = digits;
    for (const char c : text.slice(group, at)) {
      remainder = with_character(remainder, c);
      digits += digit(c) ? 1U : 0U;
    }
    unsigned check = remainder;
    for (const char c : text.slice(begin, begin + 4)) check = with_character(check, c);
    if (size >= kMinSize && digits >= 8 && check == 1) checked_end = at;
    if (digits == digits_before && (size > 8 || lower(text[group]) != lower(text[begin]))) {
      if (at - group != 4 && checked_end != at) break;
    } else if (digits >= 10 && size >= 12) {
      likely_end = at;
    }
    if (at - group != 4) break;
  }
  return checked_end != 0 ? checked_end : likely_end;
}

}  // namespace

void find_ibans(const PlainText& text, Spans& spans) {
  for (size_t at = 2; at < text.size(); ++at) {
    if (!digit(text[at]) || !digit(text[at + 1])) continue;
    if (!letter(text[at - 1]) || !letter(text[at - 2]) || alnum(text[at - 3])) continue;
    if (const size_t end = iban_end(text, at - 2)) {
      spans.push_back({at - 2, end, PiiKind::kAccount});
    }
  }
}

}  // namespace ec::pii
