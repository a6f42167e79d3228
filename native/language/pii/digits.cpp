#include "language/pii/digits.h"

#include <algorithm>
#include <utility>

namespace ec::pii {
namespace {

constexpr size_t kMaxGroup = 40;

bool is_at_most(std::string_view digits, std::string_view two_digits) {
  return digits.size() == 1 || (digits.size() == 2 && digits <= two_digits);
}

// "10:30", "1,250" and "15%".
bool starts_quantity(const PlainText& text, size_t begin, size_t end) {
  if (text[end] == '%') return true;
  if (text[end] == ':') return end - begin <= 2 && digit(text[end + 1]);
  return text[end] == ',' && end - begin <= 3 && text.skip(end + 1, digit, 4) == end + 4 &&
         !one_of(text[end + 4], "-");
}

}  // namespace

bool is_year(std::string_view digits) {
  return digits.size() == 4 && (digits.starts_with("19") || digits.starts_with("20"));
}

bool is_series(const DigitGroups& number) {
  const auto digits = &DigitGroups::Group::digits;
  if (std::ranges::all_of(number, is_year, digits) || number.back().digits == "000") return true;
  const auto is_round = [](std::string_view group) {
    return group[0] != '0' &&
           (group.ends_with('0') || group.ends_with("25") || group.ends_with("75") ||
            (group.size() <= 2 && group.ends_with('5')));
  };
  const auto is_less = [](std::string_view one, std::string_view other) {
    return std::pair(one.size(), one) < std::pair(other.size(), other);
  };
  const auto is_more = [&](auto one, auto other) { return is_less(other, one); };
  return std::ranges::all_of(number, is_round, digits) &&
         (std::ranges::is_sorted(number, is_less, digits) ||
          std::ranges::is_sorted(number, is_more, digits));
}

size_t date_end(const PlainText& text, size_t at) {
  std::array<std::string_view, 3> parts;
  const char separator = text[text.skip(at, digit, 4)];
  if (!one_of(separator, "-./")) return 0;
  size_t end = at;
  for (std::string_view& part : parts) {
    if (end > at) {
      if (text[end] != separator) return 0;
      ++end;
    }
    const size_t begin = end;
    end = text.skip(begin, digit, 5);
    part = text.slice(begin, end);
  }
  const bool year_first = is_year(parts[0]);
  if (!year_first && !is_year(parts[2]) && parts[2].size() != 2) return 0;
  // A fourth part makes it a phone number, unless the year is written in full.
  if (!year_first && !is_year(parts[2]) && text[end] == separator && digit(text[end + 1])) return 0;
  const std::string_view first = parts[year_first ? 1 : 0], second = parts[year_first ? 2 : 1];
  const bool valid = is_at_most(first, "31") && is_at_most(second, "31") &&
                     (is_at_most(first, "12") || is_at_most(second, "12"));
  return valid ? end : 0;
}

DigitGroups::DigitGroups(const PlainText& text, size_t at) {
  bool open = text[at] == '(';
  at = text.past(at, '(');
  plus_ = text[at] == '+';
  if (plus_) at = text.past(at + 1, ' ');
  for (char separator = '\0'; size_ < groups_.size();) {
    if (text[at] == '(' && !open) {
      open = true;
      ++at;
    }
    size_t end = text.skip(at, digit, kMaxGroup);
    if (end == at || starts_quantity(text, at, end)) break;
    if (separator == ' ' && date_end(text, at) != 0 && (!plus_ || size_ > 1)) break;
    const bool closed = open && text[end] == ')';
    if (open && !closed && !plus_) break;
    groups_[size_++] = {text.slice(at, end), end, separator, closed};
    if (closed) {
      open = false;
      ++end;
    }
    at = text.past(end, ' ');
    separator = ' ';
    if (text[at] == '-' || (text[at] == '/' && size_ <= 2) || (text[at] == '.' && at == end)) {
      separator = text[at];
      at = separator == '.' ? at + 1 : text.past(at + 1, ' ');
    }
  }
}

size_t DigitGroups::digit_count() const {
  size_t count = 0;
  for (const Group& group : *this) count += group.digits.size();
  return count;
}

size_t DigitGroups::shape() const {
  size_t shape = 0;
  for (const Group& group : *this) {
    if (group.digits.size() > 9) return 0;
    shape = shape * 10 + group.digits.size();
  }
  return shape;
}

bool DigitGroups::passes_luhn() const {
  int sum = 0;
  size_t left = digit_count();
  for (const Group& group : *this) {
    for (const char c : group.digits) {
      const int value = (c - '0') * (left-- % 2 == 0 ? 2 : 1);
      sum += value > 9 ? value - 9 : value;
    }
  }
  return sum % 10 == 0;
}

bool DigitGroups::joined_by(char separator) const {
  return std::all_of(begin() + 1, end(), [&](const Group& g) { return g.separator == separator; });
}

void DigitGroups::shorten() {
  while (size_ > 0) {
    --size_;
    if (groups_[size_].separator == ' ') break;
  }
}

}  // namespace ec::pii
