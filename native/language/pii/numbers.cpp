// Phone numbers, cards, accounts and government ids, told apart by how their digits are grouped.
#include <algorithm>
#include <optional>

#include "language/pii/digits.h"
#include "language/pii/labels.h"
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

using Group = DigitGroups::Group;

// Region, date of birth, serial number and a check character, which may be X.
bool is_resident_id(const PlainText& text, const DigitGroups& number) {
  const size_t count = number.digit_count() + (lowered(text[number.back().end]) == 'x' ? 1 : 0);
  if (count != 18 || (number.size() != 1 && number.shape() / 10 != 68)) return false;
  const auto birth = number.size() == 1 ? number[0].digits.substr(6) : number[1].digits;
  return is_year(birth.substr(0, 4)) && birth.substr(4, 2) <= "12" && birth.substr(6, 2) <= "31";
}

PiiKind kind_of_solid(const DigitGroups& number) {
  const std::string_view digits = number[0].digits;
  if (digits.size() == 10 || (digits.size() == 11 && digits[0] <= '1')) return PiiKind::kPhone;
  if (digits.size() >= 12 && digits.size() <= 19 && number.passes_luhn()) return PiiKind::kCard;
  if (digits.size() <= 15 && digits[0] == '0') return PiiKind::kPhone;
  return digits.size() == 16 ? PiiKind::kCard : PiiKind::kAccount;
}

bool is_card(const DigitGroups& number) {
  const size_t shape = number.shape(), count = number.digit_count();
  if (count < 12 || count > 19 || number[0].digits.size() < 4) return false;
  if (!number.joined_by(number[1].separator)) return false;
  if (number.passes_luhn() && count > 12) return !is_year(number[0].digits);
  const bool usual = shape == 444 || shape == 4444 || shape == 465 || shape == 464;
  return usual && number[0].digits[0] != '0' && !is_series(number);
}

bool is_phone(const DigitGroups& number) {
  const size_t shape = number.shape(), count = number.digit_count();
  const std::string_view first = number[0].digits, last = number.back().digits;
  if (count < 7 || count > 17) return false;
  if (number.size() == 2 && number[1].separator == '.' && !number[0].bracketed) {
    return number.has_plus() && last.size() >= 7;  // else a decimal
  }
  if (number.has_plus()) return true;
  if (count > 15 || (last.size() == 1 && first[0] != '0')) return false;
  if (number[0].bracketed) return first.size() >= 2 && count >= 8 && !is_year(first);
  if (shape == 1334 || (shape == 334 && !(number.joined_by(' ') && is_series(number)))) return true;
  if (shape == 34) return number.joined_by('-') && !is_series(number) && first[0] >= '2';
  if (first[0] == '0' && first.size() >= 2) return count >= 9;
  if (shape == 344 || shape == 37 || shape == 64 || shape == 137) return !is_series(number);
  if (number.size() < 3 || count < 8 || is_series(number)) return false;
  if (number[1].bracketed) return count >= 9;
  const auto is_long = [](const Group& group) { return group.digits.size() >= 2; };
  if (!std::all_of(number.begin() + 1, number.end(), is_long)) return false;
  if (number.joined_by('-')) return true;
  if (number.joined_by('.')) return number.size() > 3 && number[1].digits.size() == 2;
  const auto is_short = [](const Group& group) { return group.digits.size() <= 4; };
  return number.joined_by(' ') && count >= 9 && count <= 12 && first.size() >= 2 &&
         std::ranges::all_of(number, is_short) &&
         std::ranges::none_of(number, is_year, &Group::digits);
}

// "555 0100 (mobile)".
bool is_labelled_phone(const PlainText& text, const DigitGroups& number) {
  static const Lexicon labels("cues", {"after a phone"});
  const size_t count = number.digit_count();
  const auto gap = [](char c) { return one_of(c, " (-"); };
  return count >= 7 && count <= 15 && labels.word_at(text, text.skip(number.back().end, gap, 3));
}

std::optional<PiiKind> kind_of(const PlainText& text, const DigitGroups& number) {
  const size_t count = number.digit_count(), shape = number.shape();
  if (number.has_plus()) return is_phone(number) ? std::optional(PiiKind::kPhone) : std::nullopt;
  if (is_resident_id(text, number)) return PiiKind::kGovernmentId;
  if (is_labelled_phone(text, number)) return PiiKind::kPhone;
  if (number.size() == 1) {
    const bool round = count < 12 && number[0].digits.ends_with("000000");
    return count >= 9 && !round ? std::optional(kind_of_solid(number)) : std::nullopt;
  }
  if (shape == 324 && number.joined_by(number[1].separator)) return PiiKind::kGovernmentId;
  if (shape == 27 && number.joined_by('-') && number[0].digits[0] != '0') {
    return PiiKind::kGovernmentId;
  }
  if (is_card(number)) return PiiKind::kCard;
  if (is_phone(number)) return PiiKind::kPhone;
  if (count >= 12 && number.joined_by('-') && (number.size() > 2 || shape == 0)) {
    return PiiKind::kAccount;
  }
  return std::nullopt;
}

size_t with_extension(const PlainText& text, size_t end) {
  static const Lexicon words("cues", {"extension"});
  const auto match = words.word_at(text, text.past(text.past(end, ','), ' '));
  if (!match) return end;
  const size_t digits = text.skip(match.end, [](char c) { return one_of(c, ".: "); }, 2);
  return digit(text[digits]) ? text.skip(digits, digit, 6) : end;
}

// "1-800-FLOWERS".
size_t vanity_end(const PlainText& text, const DigitGroups& number) {
  const size_t end = number.back().end, shape = number.shape();
  if ((shape != 13 && shape != 133) || number[0].digits != "1" || text[end] != '-') return 0;
  const size_t last = text.skip(end, [](char c) { return upper(c) || digit(c) || c == '-'; }, 12);
  return last - end > 4 && !lower(text[last]) ? last : 0;
}

// The later part of an amount, a decimal or a time.
bool continues_quantity(const PlainText& text, size_t at) {
  const char before = text[at - 1];
  if (before == '$') return true;
  if (!digit(text[at - 2])) return false;
  // In a row such as "Dana,30,415 555 2671", the comma only parts two fields.
  if (before == ',' && DigitGroups(text, at).size() > 2) return false;
  return before == '.' || (one_of(before, ",:") && text.skip(at, digit, 4) - at <= 3 &&
                           !one_of(text[text.skip(at, digit, 4)], "-"));
}

// "Order 1004582231". A label cannot hide a card, or what is written as a phone number is.
bool is_reference(const PlainText& text, size_t at, const DigitGroups& number, PiiKind kind) {
  if (kind != PiiKind::kPhone && kind != PiiKind::kAccount) return false;
  const auto is_spaced = [](const Group& group) { return group.separator == ' '; };
  if (number.has_plus() || number.shape() == 334 || number.shape() == 1334 ||
      std::ranges::any_of(number, is_spaced)) {
    return false;
  }
  const size_t token = text.skip_back(at, [](char c) { return alnum(c) || c == '-'; }, 32);
  return label_before(text, at) > Label::kPlace || label_before(text, token) > Label::kPlace;
}

// The start of the mask in "**** 4417" and "xxxx-4417", or `at`.
size_t mask_start(const PlainText& text, size_t at) {
  const auto is_mask = [](char c) { return one_of(c, "*xX") || c == kSymbol; };
  const size_t end = text.skip_back(at, [](char c) { return one_of(c, " -"); }, 1);
  const size_t begin = text.skip_back(end, is_mask, 16), last = text.skip(at, digit, 8);
  const bool is_masked = end - begin >= 3 && !alnum(text[begin - 1]) && !is_mask(text[last]);
  return is_masked && last - at >= 3 && last - at <= 5 && !is_year(text.slice(at, last)) ? begin
                                                                                         : at;
}

}  // namespace

void find_numbers(const PlainText& text, Spans& spans) {
  for (size_t at = 0; (at = text.skip(at, [](char c) { return !digit(c); })) < text.size();) {
    size_t next = std::max(text.skip(at, digit), date_end(text, at));
    if (const size_t mask = mask_start(text, at); mask < at) {
      spans.push_back({mask, next, PiiKind::kCard});
    }
    size_t begin = at;
    if (text[begin - 1] == ' ' && text[begin - 2] == '+' && !digit(text[begin - 4])) --begin;
    if (text[begin - 1] == '(' && text[begin - 2] == '+') --begin;
    if (text[begin - 1] == '+') --begin;
    if (text[begin - 1] == '(' && text[next] == ')') --begin;
    if (date_end(text, at) == 0 && !continues_quantity(text, at)) {
      for (DigitGroups number(text, begin); number.size() > 0; number.shorten()) {
        size_t end = vanity_end(text, number);
        const auto kind = end != 0 ? PiiKind::kPhone : kind_of(text, number);
        if (!kind) continue;
        end = std::max({end, next, number.back().end});
        if (kind == PiiKind::kPhone) end = with_extension(text, end);
        if (kind == PiiKind::kGovernmentId && lowered(text[end]) == 'x') ++end;
        if (!is_reference(text, begin, number, *kind)) spans.push_back({begin, end, *kind});
        next = end;
        break;
      }
    }
    at = next;
  }
}

size_t cued_number_end(const PlainText& text, size_t at, size_t min_digits) {
  if (date_end(text, at) != 0 && text[at + 2] != '-') return 0;
  const auto in_identifier = [](char c) { return alnum(c) || c == '*'; };
  size_t end = 0, digits = 0;
  size_t part = text.skip(at, [](char c) { return c == '+' || c == '('; }, 2);
  for (int parts = 0; parts < 10; ++parts) {
    const size_t part_end = text.skip(part, in_identifier, 64);
    const std::string_view piece = text.slice(part, part_end);
    const auto count = static_cast<size_t>(std::ranges::count_if(piece, digit));
    const bool masked = piece.find_first_not_of("xX*") == std::string_view::npos;
    const bool prefix = piece.size() <= 4 && std::ranges::all_of(piece, upper) &&
                        (parts == 0 || text[part - 1] != ' ' || !is_common_word(text, part));
    if (piece.empty() || (count == 0 && !masked && !prefix)) break;
    if (one_of(text[part_end], "%:,") && (text[part_end] == '%' || digit(text[part_end + 1])) &&
        count <= 3) {
      break;
    }
    if (parts > 0 && text[part - 1] == ' ' && date_end(text, part) != 0) break;
    // An ordinal or a time of day is no identifier.
    if (count <= 2 && digit(piece[0]) && piece.size() == count + 2 && lower(piece.back())) break;
    digits += count;
    if (count > 0 || (piece.size() == 1 && piece != "I" && piece != "*" && digits >= 6)) {
      end = part_end;
    }
    part = text.past(part_end, ')');
    part = text.past(one_of(text[part], " -./") ? part + 1 : part, '(');
  }
  if (end == 0 || is_year(text.slice(at, end))) return 0;
  if (text[end - 3] == '.' && text.skip(at, digit, 64) == end - 3) return 0;  // an amount
  const bool unfinished = end == text.size() && digits >= 3 && one_of(text[at], "+(");
  return digits >= min_digits || unfinished ? with_extension(text, end) : 0;
}

}  // namespace ec::pii
