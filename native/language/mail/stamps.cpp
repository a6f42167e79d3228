#include "language/mail/stamps.h"

#include <algorithm>
#include <array>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "language/mail/lines.h"

namespace ec::mail {
namespace {

constexpr std::string_view kDigits = "0123456789";

// Up to three numbers with the same mark between them, as in 3.5.2024 and 9:15.
struct Numbers {
  std::array<std::string_view, 3> parts;
  size_t count = 0;
  char mark = 0;
  size_t end = 0;
};

std::string_view digits_at(std::string_view text, size_t at) {
  return at < text.size() ? text.substr(at, text.find_first_not_of(kDigits, at) - at) : "";
}

Numbers numbers_at(std::string_view text, size_t at) {
  Numbers numbers;
  for (std::string_view part = digits_at(text, at); !part.empty(); part = digits_at(text, ++at)) {
    numbers.parts.at(numbers.count++) = part;
    numbers.end = at += part.size();
    if (numbers.count == numbers.parts.size() || at == text.size()) break;
    if (numbers.count == 1) numbers.mark = text[at];
    if (text[at] != numbers.mark || !has(":.-/h", text.substr(at, 1))) break;
  }
  return numbers;
}

bool is_at_most(std::string_view digits, std::string_view two_digits) {
  return digits.size() == 1 || (digits.size() == 2 && digits <= two_digits);
}

// Of the common, the Persian, the Islamic or the Thai calendar.
bool is_year(std::string_view digits) {
  return digits.size() == 4 &&
         ((digits >= "1970" && digits < "2100") || (digits >= "1390" && digits < "1500") ||
          (digits >= "2540" && digits < "2600"));
}

bool is_date(const Numbers& numbers) {
  const auto [first, second, third] = numbers.parts;
  if (numbers.count < 3 || numbers.mark == ':' || !is_at_most(second, "31")) return false;
  return is_year(first) ? is_at_most(third, "31")
                        : is_at_most(first, "31") && (third.size() == 2 || is_year(third));
}

bool is_clock(const Numbers& numbers) {
  return numbers.count > 1 && numbers.mark != '-' && numbers.mark != '/' &&
         is_at_most(numbers.parts[0], "24") && numbers.parts[1].size() == 2 &&
         is_at_most(numbers.parts[1], "59") && numbers.parts[2].size() <= 2;
}

// As in "9 h 15" and "9時15分".
bool starts_with_hour_sign(std::string_view text) {
  constexpr std::array<std::string_view, 6> kSigns = {" h ", "時", "时", "点", "시 ", "시"};
  return std::ranges::any_of(kSigns, [&](std::string_view sign) {
    return text.starts_with(sign) && digits_at(text, sign.size()).size() == 2;
  });
}

// "+02:00" and "GMT-05:00", but not the second half of "9:00-10:00".
bool follows_sign(std::string_view before) {
  if (before.ends_with('+')) return true;
  return before.ends_with(" -") || before.ends_with("GMT-") || before.ends_with("UTC-");
}

void read_numbers(std::string_view text, Stamp& stamp) {
  bool has_year = false;
  size_t days = 0, dotted_times = 0;
  for (size_t at = 0; (at = text.find_first_of(kDigits, at)) != text.npos;) {
    const Numbers numbers = numbers_at(text, at);
    const bool has_date = stamp.has_date || (has_year && days > 0);
    if (is_date(numbers) && !(has_date && is_clock(numbers))) {
      stamp.has_date = true;
    } else if (is_clock(numbers) || starts_with_hour_sign(text.substr(numbers.end))) {
      if (!follows_sign(text.substr(0, at))) ++(numbers.mark == '.' ? dotted_times : stamp.times);
    } else if (numbers.count < 3) {
      has_year |= is_year(numbers.parts[0]) || is_year(numbers.parts[1]);
      days += is_at_most(numbers.parts[0], "31") ? numbers.count : 0;
    }
    at = numbers.end;
  }
  // Beside a time, the year may be short or missing: "March-09-12 4:22", "Mon 5/4 9:15".
  stamp.has_date |= has_year ? days > 0 : days > 1 && stamp.has_time();
  // Away from a date, 10.15 is a price.
  if (stamp.has_date && stamp.times == 0) stamp.times = dotted_times;
}

void read_address(std::string_view text, Stamp& stamp) {
  constexpr std::string_view kBorders = " <>()[],;:\"'";
  for (const std::string_view token : tokens_of(text, kBorders)) {
    const size_t sign = token.find('@'), dot = token.find('.', sign);
    if (sign == 0 || dot == token.npos || dot == sign + 1) continue;
    if (!is_word_character(character_at(token, dot + 1).code)) continue;
    stamp.address = token;
    const std::string_view before = text.substr(0, static_cast<size_t>(token.data() - text.data()));
    stamp.is_bracketed =
        ends_in_one_of(stripped(before, " "), "<([") || before.ends_with("mailto:");
    return;
  }
}

}  // namespace

Stamp read_stamp(std::string_view plain) {
  Stamp stamp;
  if (has(plain, "@")) read_address(plain, stamp);
  read_numbers(plain, stamp);
  return stamp;
}

}  // namespace ec::mail
