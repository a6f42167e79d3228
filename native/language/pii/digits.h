#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "language/pii/text.h"

namespace ec::pii {

// Groups of digits as people write long numbers: "+44 (0)20 7946-0958".
class DigitGroups {
 public:
  struct Group {
    std::string_view digits;
    size_t end = 0;
    char separator = '\0';  // before it; a space for a bracket alone
    bool bracketed = false;
  };

  // Reads from a digit, '+' or '(' and stops before a date, a time or a price.
  DigitGroups(const PlainText& text, size_t at);

  size_t size() const { return size_; }
  const Group& operator[](size_t index) const { return groups_[index]; }
  const Group* begin() const { return groups_.data(); }
  const Group* end() const { return groups_.data() + size_; }
  const Group& back() const { return groups_[size_ - 1]; }
  bool has_plus() const { return plus_; }

  size_t digit_count() const;
  // The sizes of the groups as decimal digits: 334 for "555-010-1234". 0 if one has more than nine.
  size_t shape() const;
  bool passes_luhn() const;
  // Whether every group after the first follows this separator.
  bool joined_by(char separator) const;

  // Drops the last space and what follows it.
  void shorten();

 private:
  std::array<Group, 9> groups_;
  size_t size_ = 0;
  bool plus_ = false;
};

// The end of a date in figures, or 0.
size_t date_end(const PlainText& text, size_t at);

bool is_year(std::string_view digits);
// "1999 2000 2001", "100 250 500" and "12 500 000".
bool is_series(const DigitGroups& number);

}  // namespace ec::pii
