#include "base/text/normalise.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"

namespace ec {
namespace {

// The cut end of an excerpt may normalise differently from the whole text, so it is dropped.
constexpr size_t kCutMargin = 128;
constexpr size_t kMostShrinkage = 16;

char32_t plain_form(char32_t code) {
  if (code == 0xA0 || code == 0x2007 || code == 0x202F) return ' ';
  if (code == '\r' || code == 0x85 || code == 0x2028 || code == 0x2029) return '\n';
  return code;
}

void append_decomposed(Wiped<char32_t>& codes, char32_t code) {
  const CodePair parts = decompose(code);
  if (parts.first == 0) return codes.push_back(code);
  append_decomposed(codes, parts.first);
  if (parts.second != 0) append_decomposed(codes, parts.second);
}

void order_marks(Wiped<char32_t>& codes) {
  const auto combines = [](char32_t code) { return combining_class(code) != 0; };
  for (auto begin = codes.begin(); begin != codes.end();) {
    begin = std::find_if(begin, codes.end(), combines);
    const auto end = std::find_if_not(begin, codes.end(), combines);
    if (end - begin > 1) {
      std::stable_sort(begin, end, [](char32_t a, char32_t b) {
        return combining_class(a) < combining_class(b);
      });
    }
    begin = end;
  }
}

void compose_in_place(Wiped<char32_t>& codes) {
  size_t size = 0, starter = 0;
  bool has_starter = false;
  uint32_t last_class = 0;
  for (const char32_t code : codes) {
    const uint32_t code_class = combining_class(code);
    if (has_starter && (size == starter + 1 || last_class < code_class)) {
      if (const char32_t composite = compose(codes[starter], code)) {
        codes[starter] = composite;
        continue;
      }
    }
    if (code_class == 0) {
      starter = size;
      has_starter = true;
    }
    last_class = code_class;
    codes[size++] = code;
  }
  codes.resize(size);
}

Text normalise_part(std::string_view text, size_t size,
                    std::string_view (*cut)(std::string_view, size_t)) {
  const size_t needed = size + kCutMargin;
  for (size_t taken = needed;; taken *= 2) {
    const Text part = normalise(cut(text, taken + 3));
    if (part.size() >= needed || taken >= text.size() || taken >= needed * kMostShrinkage) {
      return Text(cut(part, size));
    }
  }
}

}  // namespace

Text normalise(std::string_view text) {
  const auto is_plain = [](char byte) { return static_cast<uint8_t>(byte) < 0x80 && byte != '\r'; };
  if (std::ranges::all_of(text, is_plain)) return Text(text);

  Wiped<char32_t> codes;
  codes.reserve(text.size());
  char32_t previous = 0;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    at += size;
    if (is_invisible(code)) continue;
    if (previous != '\r' || code != '\n') append_decomposed(codes, plain_form(code));
    previous = code;
  }
  order_marks(codes);
  compose_in_place(codes);

  Text result;
  result.reserve(text.size());
  for (const char32_t code : codes) append_utf8(result, code);
  return result;
}

Text normalise_head(std::string_view text, size_t size) {
  return normalise_part(text, size, head_of);
}

Text normalise_tail(std::string_view text, size_t size) {
  return normalise_part(text, size, tail_of);
}

Text fold_case(std::string_view text) {
  Text folded;
  folded.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    append_utf8(folded, is_apostrophe(code) ? U'\'' : to_lower(code));
    at += size;
  }
  return folded;
}

}  // namespace ec
