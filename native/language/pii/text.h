// The text as the detector reads it, and the small steps that its scanners share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/wiped.h"

namespace ec::pii {

// Stands for every symbol outside ASCII and for control characters.
constexpr char kSymbol = '\x7F';

constexpr bool digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr char lowered(char c) { return upper(c) ? static_cast<char>(c + ('a' - 'A')) : c; }
constexpr bool letter(char c) {
  return lower(static_cast<char>(static_cast<unsigned char>(c) | 0x20U));
}
constexpr bool alnum(char c) { return letter(c) || digit(c); }
constexpr bool hex(char c) { return digit(c) || (lowered(c) >= 'a' && lowered(c) <= 'f'); }
constexpr bool blank(char c) { return c == ' ' || c == '\n'; }
constexpr bool visible(char c) { return c > ' ' && c < kSymbol; }
// A byte of a Chinese or Japanese character.
constexpr bool wide(char c) { return static_cast<uint8_t>(c) >= 0x80; }
constexpr bool one_of(char c, std::string_view set) {
  for (const char member : set) {
    if (c == member) return true;
  }
  return false;
}

// One spelling, so that the scanners need to know only ASCII. Digits of any script and full-width
// forms are ASCII, accents and invisible characters are gone, letters of other alphabets are 'q' or
// 'Q', a run of spaces is one space and a line ends in LF. Only Chinese and Japanese stay UTF-8.
class PlainText {
 public:
  // What an invalid byte or U+FFFD is read as.
  enum class Damage : uint8_t { kNothing, kSpace };

  explicit PlainText(std::string_view source, Damage damage = Damage::kSpace);

  // 0 outside the text, also for a position that was counted down past the start.
  char operator[](size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  size_t size() const { return text_.size(); }
  std::string_view view() const { return text_; }
  std::string_view slice(size_t begin, size_t end) const {
    return begin < end && begin < size() ? view().substr(begin, end - begin) : std::string_view();
  }
  bool damaged() const { return damaged_; }
  size_t source_position(size_t at) const;

  // The end of the run that starts at `at`. A caller that may come back to the same run sets a
  // limit, to keep the time linear.
  template <class Test>
  size_t skip(size_t at, Test test, size_t limit = SIZE_MAX) const {
    for (; limit > 0 && at < text_.size() && test(text_[at]); --limit) ++at;
    return at;
  }
  // The start of the run that ends at `at`.
  template <class Test>
  size_t skip_back(size_t at, Test test, size_t limit = SIZE_MAX) const {
    for (; limit > 0 && at > 0 && test((*this)[at - 1]); --limit) --at;
    return at;
  }
  // Past `c`, if it is there.
  size_t past(size_t at, char c) const { return (*this)[at] == c ? at + 1 : at; }
  // Whether `literal`, given in lower case, stands at `at` in any case.
  bool has(size_t at, std::string_view literal) const {
    for (const char c : literal) {
      if (lowered((*this)[at++]) != c) return false;
    }
    return true;
  }

 private:
  // From `plain` on, both texts advance together.
  struct Anchor {
    size_t plain;
    size_t source;
  };

  Text text_;
  Wiped<Anchor> anchors_;
  size_t source_size_;
  bool damaged_ = false;
};

}  // namespace ec::pii
