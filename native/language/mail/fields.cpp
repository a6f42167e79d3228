#include "language/mail/fields.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/mail/phrases.h"
#include "language/mail/stamps.h"

namespace ec::mail {
namespace {

constexpr size_t kLettersInLabel = 24;
constexpr size_t kWordsInLabel = 4;
constexpr size_t kLettersInReplyLabel = 5;
constexpr size_t kWordsInName = 6;
constexpr size_t kLettersInUnit = 4;
constexpr size_t kMostWrappedLines = 24;
// A shorter line was not broken for its length.
constexpr size_t kWrappedLine = 60;

// Empty unless the line is "label: value".
std::string_view label_of(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == line.npos || line.substr(colon).starts_with("://")) return {};
  const std::string_view label = stripped(line.substr(0, colon), "* ");
  const auto is_foreign = [](char32_t code) {
    return !is_letter(code) && !is_mark(code) && !is_apostrophe(code) && code != 0x200C &&
           std::u32string_view(U" -./()").find(code) == std::u32string_view::npos;
  };
  const bool is_label = is_letter(character_at(label, 0).code) &&
                        count_characters(label, is_letter) <= kLettersInLabel &&
                        count_characters(label, is_foreign) == 0 &&
                        tokens_of(label).size() <= kWordsInLabel;
  return is_label ? label : std::string_view();
}

Label meaning_of(std::string_view label) {
  static const Phrases sender("sender labels"), sent("sent labels"), copy("copy labels"),
      subject("subject labels"), english("English labels"), form("form labels");
  if (sender.is(label)) return Label::kSender;
  if (sent.is(label)) return Label::kSent;
  if (copy.is(label)) return Label::kCopy;
  if (subject.is(label)) return Label::kSubject;
  if (form.is_in(label)) return Label::kOfAForm;
  const bool is_participle = label.size() > 5 && (label.ends_with("ed") || label.ends_with("ing"));
  return is_participle || english.is_in(label) ? Label::kEnglish : Label::kUnknown;
}

// "Ann Lee", "Lee, Ann", "Joost van der Berg" and "Ann Lee/Sales/Acme".
bool is_name(std::string_view text) {
  const Wiped<std::string_view> words = tokens_of(text, " ,\"'");
  if (words.empty() || words.size() > kWordsInName || ends_in_one_of(text, "?!:")) return false;
  const bool has_digits = count_characters(text.substr(0, text.find('/')), is_digit) > 0;
  return !has_digits && is_letter(character_at(words.front(), 0).code) &&
         !starts_in_lower_case(words.back()) && count_lower_case_words(text) <= 2;
}

bool is_figure(std::string_view text, const Stamp& stamp) {
  if (stamp.times > 1) return true;
  // "40 EUR" and "40 kr", but not "4 Mei".
  const size_t letters = count_characters(text, is_letter);
  const bool is_unit =
      letters <= 2 || (letters <= kLettersInUnit && letters == count_characters(text, is_upper));
  return is_unit && !stamp.has_date && !stamp.has_time() && count_characters(text, is_digit) > 0;
}

bool continues(std::string_view value, const Line& above, const Line& line) {
  if (line.is_blank() || !label_of(line.plain).empty()) return false;
  const bool is_open = value.empty() || ends_in_one_of(value, ";,<");
  const bool is_indented = line.spelled.starts_with(' ') || line.spelled.starts_with('\t');
  const bool is_long = above.plain.size() >= kWrappedLine;
  return is_open || is_indented || is_long || line.plain.find_first_of(";@") != Text::npos;
}

}  // namespace

Value read_value(std::string_view plain) {
  if (plain.empty()) return Value::kEmpty;
  const std::string_view prefix = label_of(plain);
  const Stamp stamp = read_stamp(plain);
  if (!prefix.empty() && !has(prefix, " ") && !stamp.has_address() &&
      count_characters(prefix, is_letter) <= kLettersInReplyLabel) {
    return Value::kReply;
  }
  if (stamp.has_address()) {
    const std::string_view before = plain.substr(0, plain.find(stamp.address));
    if (stamp.is_bracketed) return Value::kMailbox;
    return count_lower_case_words(before) == 0 ? Value::kAddress : Value::kOther;
  }
  if (is_figure(plain, stamp)) return Value::kFigure;
  if (stamp.has_date || stamp.has_time()) return stamp.is_moment() ? Value::kMoment : Value::kDate;
  // The first of a list tells for all.
  std::string_view first = plain.substr(0, plain.find_first_of(";(<["));
  if (tokens_of(first).size() > kWordsInName) first = first.substr(0, first.find(','));
  if (!is_name(first)) return Value::kOther;
  // An address in Lotus Notes is a name with a path.
  if (first.find(' ') < first.find('/') && std::ranges::count(first, '/') > 1)
    return Value::kMailbox;
  const bool is_one_word = first.find_first_of(" /@") == first.npos;
  // Chinese, Japanese and Korean names have no space.
  return is_one_word && character_at(first, 0).code < 0x2E80 ? Value::kWord : Value::kName;
}

std::optional<Field> read_field(Lines lines) {
  const std::string_view line = lines.front().plain, label = label_of(line);
  if (label.empty()) return std::nullopt;
  Field field{Text(label), meaning_of(label)};
  Text value(stripped(line.substr(line.find(':') + 1), "* "));
  const bool is_bare = value.empty();
  field.text = value;
  const size_t most = std::min(lines.size(), kMostWrappedLines);
  size_t end = 1;
  while (end < most && continues(value, lines[end - 1], lines[end])) {
    if (value.size() < kLongestMarker) (value += ' ') += lines[end].plain;
    ++end;
  }
  field.value = read_value(trimmed(value));
  field.has_value_below = is_bare && end > 1;
  // Under the last field, the old mail itself may follow with no gap.
  const bool is_list = !is_bare && field.label != Label::kSubject && field.is_party();
  if (end < lines.size() && (lines[end].is_blank() ? is_list : !label_of(lines[end].plain).empty()))
    field.size = end;
  if (field.size > 1 || field.has_value_below) field.text = trimmed(value);
  return field;
}

}  // namespace ec::mail
