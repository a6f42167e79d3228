#include "language/pii/text.h"

#include <algorithm>
#include <iterator>

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec::pii {
namespace {

bool within(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

// Unicode keeps each script's digits together and in order, ten at a time.
char ascii_digit(char32_t code) {
  char32_t zero = code;
  while (is_digit(zero - 1)) --zero;
  return static_cast<char>('0' + (code - zero) % 10);
}

char ascii_letter(char32_t code) {
  while (const char32_t base = decompose(code).first) code = base;
  if (code < 0x80) return static_cast<char>(code);
  constexpr std::u32string_view kUndecomposed = U"\u00E6\u00F0\u00F8\u00FE\u0111\u0131\u0142\u0153";
  constexpr std::string_view kSmall = "adotdiloq", kCapital = "ADOTDILOQ";
  const size_t index = std::min(kUndecomposed.find(to_lower(code)), kUndecomposed.size());
  return is_upper(code) ? kCapital[index] : kSmall[index];
}

// Joiners, direction marks and variation selectors show nothing either.
bool vanishes(char32_t code) {
  return is_invisible(code) || within(code, 0x200C, 0x200F) || within(code, 0x202A, 0x202E) ||
         within(code, 0x2061, 0x2069) || code == 0x61C || is_mark(code);
}

char ascii_form(char32_t code) {
  if (code == '\r' || code == '\n' || code == 0x85 || within(code, 0x2028, 0x2029)) return '\n';
  if (within(code, '!', '~')) return static_cast<char>(code);
  if (within(code, 0xFF01, 0xFF5E)) return static_cast<char>(code - 0xFF01 + '!');
  if (within(code, 0x2010, 0x2013) || code == 0x2212) return '-';
  if (within(code, 0x2018, 0x2019)) return '\'';
  if (within(code, 0x201C, 0x201E) || within(code, 0x300C, 0x300F)) return '"';
  if (within(code, 0xA2, 0xA5) || within(code, 0x20A0, 0x20BF) || code == 0xFFE5) return '$';
  if (is_space(code)) return ' ';
  if (is_digit(code)) return ascii_digit(code);
  return is_letter(code) ? ascii_letter(code) : kSymbol;
}

}  // namespace

PlainText::PlainText(std::string_view source, Damage damage) : source_size_(source.size()) {
  text_.reserve(source.size());
  size_t dropped = 0;
  for (size_t at = 0; at < source.size();) {
    size_t end = at;
    char last = text_.empty() ? '\0' : text_.back();
    while (end < source.size() && source[end] >= ' ' && source[end] < kSymbol &&
           (source[end] != ' ' || last != ' ')) {
      last = source[end++];
    }
    const size_t start = text_.size();
    if (end > at) {
      text_.append(source.substr(at, end - at));
    } else {
      const auto [code, size] = character_at(source, at);
      end += size;
      if (code == kReplacement) {
        damaged_ = true;
        if (damage == Damage::kSpace && last != ' ') text_ += ' ';
      } else if (code == 0xDF) {
        text_ += "ss";
      } else if (code == 0x3002) {
        // Chinese punctuation carries its own space.
        text_ += ". ";
      } else if (code == 0x3001 || code == 0xFF0C || code == 0xFF1B) {
        text_ += ", ";
      } else if (is_chinese_or_japanese(code) && is_letter(code)) {
        text_.append(source.substr(at, size));
      } else if (!vanishes(code)) {
        const char c = ascii_form(code);
        if (code == '\r' && end < source.size() && source[end] == '\n') ++end;
        if (c != ' ' || last != ' ') text_ += c;
      }
    }
    if (text_.size() > start && at - start != dropped) {
      dropped = at - start;
      anchors_.push_back({start, at});
    }
    at = end;
  }
}

size_t PlainText::source_position(size_t at) const {
  if (at >= text_.size()) return source_size_;
  const auto next = std::ranges::upper_bound(anchors_, at, {}, &Anchor::plain);
  if (next == anchors_.begin()) return at;
  return std::prev(next)->source + (at - std::prev(next)->plain);
}

}  // namespace ec::pii
