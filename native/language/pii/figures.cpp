#include "language/pii/figures.h"

#include <algorithm>
#include <optional>

#include "language/pii/digits.h"
#include "language/pii/labels.h"
#include "language/pii/lexicon.h"

namespace ec::pii {
namespace {

// With no label, a number this long is more often private than a count.
constexpr size_t kDigitsInPrivateNumber = 6;
constexpr size_t kDigitsInCode = 3;
constexpr int kWordsFromCue = 6;
constexpr size_t kLongestFigure = 64;

enum NumberCue : uint8_t { kNearby, kJustBefore };

bool in_figure(char c) { return alnum(c) || one_of(c, "-_./:,"); }

bool is_one_digit(const DigitGroups::Group& group) { return group.digits.size() == 1; }

bool is_time_of_day(std::string_view token) {
  const size_t hours = std::min(token.find_first_not_of("0123456789"), token.size());
  if (hours == 0 || hours > 2) return false;
  std::string_view rest = token.substr(hours);
  const bool has_minutes = rest.size() >= 3 && rest[0] == ':' && digit(rest[1]) && digit(rest[2]);
  if (has_minutes) rest.remove_prefix(3);
  const bool has_half =
      rest.size() == 2 && one_of(lowered(rest[0]), "ap") && lowered(rest[1]) == 'm';
  return has_half || (has_minutes && rest.empty());
}

bool is_amount(const PlainText& text, size_t begin, size_t end) {
  static const Lexicon currencies("labels", {"currency"});
  const std::string_view token = text.slice(begin, end);
  if (token.find_first_not_of("0123456789.,") != token.npos) return false;
  const size_t before = text.skip_back(begin, blank, 1), after = text.past(end, ' ');
  const bool has_cents = token.size() > 3 && token.find('.') == token.size() - 3;
  return has_cents || text[before - 1] == '$' || text[end] == '%' ||
         (text[after] == '$' && !digit(text[after + 1])) || currencies.word_at(text, after) ||
         currencies.word_at(text, text.skip_back(before, upper, 3)).end == before;
}

// A version, a file's name, or a word with a number that programmers and makers give it.
bool is_technical(const PlainText& text, size_t begin, size_t end) {
  static const Lexicon stems("labels", {"takes a number"}), files("labels", {"file type"});
  const size_t last_part = text.skip_back(end, alnum, kLongestFigure);
  if (last_part > begin && text[last_part - 1] == '.' && files.word_at(text, last_part))
    return true;
  for (size_t at = begin; at < end; ++at) {
    if (!digit(text[at]) || digit(text[at - 1])) continue;
    const size_t next = text.skip(at, digit, kLongestFigure);
    if (text[next] == '.' && digit(text[next + 1])) return true;
    if (at == begin || !letter(text[at - 1])) continue;
    // The stem starts the token, or one of its humps.
    bool has_stem = false;
    for (size_t start = std::max(begin, text.skip_back(at, letter, 16)); start < at; ++start) {
      const bool starts_word =
          !letter(text[start - 1]) || (upper(text[start]) && lower(text[start - 1]));
      has_stem |= starts_word && stems.word_at(text, start).end == at;
    }
    if (!has_stem) return false;
  }
  return std::ranges::any_of(text.slice(begin, end), letter);
}

// How many digits a number needs to be doubtful, by the words before it in its sentence and after.
size_t doubtful_digits(const PlainText& text, size_t begin, size_t end, bool is_a_year) {
  static const Lexicon cues("labels", {"near a secret number", "before a secret number"});
  const auto in_gap = [](char c) { return !letter(c) && !one_of(c, "!?;\n"); };
  const auto ends_sentence = [&](size_t from, size_t to) {
    const size_t dot = text.slice(from, to).find(". ");
    return dot != std::string_view::npos && upper(text[to]);
  };
  const size_t lead_end = text.skip_back(begin, [](char c) { return one_of(c, " .:#"); }, 3);
  size_t at = begin;
  for (int words = 0; words < kWordsFromCue; ++words) {
    const size_t word_end = text.skip_back(at, in_gap, kLongestFigure);
    if (!letter(text[word_end - 1]) || ends_sentence(word_end, at)) break;
    at = text.skip_back(word_end, letter, kLongestFigure);
    const auto cue = cues.word_at(text, at);
    if (cue && cue.section == kJustBefore && cue.end == lead_end) return 2;
    if (cue && cue.section == kNearby && !is_a_year) return kDigitsInCode;
  }
  at = end;
  for (int words = 0; words < kWordsFromCue && !is_a_year; ++words) {
    const size_t next = text.skip(at, in_gap, kLongestFigure);
    if (!letter(text[next]) || ends_sentence(at, next)) break;
    const auto cue = cues.word_at(text, next);
    if (cue && cue.section == kNearby) return kDigitsInCode + 1;
    at = text.skip(next, letter, kLongestFigure);
  }
  return kDigitsInPrivateNumber;
}

// "Deal 227882" and "# 260994" say what the number is, unlike "try 5550142" and "Dana 5550142".
bool follows_noun(const PlainText& text, size_t at) {
  static const Lexicon verbs("labels", {"no label"});
  const size_t end = text.skip_back(at, blank, 1),
               word = text.skip_back(end, letter, kLongestFigure);
  if (text[end - 1] == '#') return true;
  return word < end && text[end] == ' ' && lower(text[word]) && !is_common_word(text, word) &&
         !verbs.word_at(text, word);
}

// "4.12.3", which is no date.
bool is_version(const PlainText& text, size_t begin, size_t end) {
  const DigitGroups number(text, begin);
  return number.size() == 3 && number.joined_by('.') && number.back().end == end &&
         number[0].digits.size() <= 2 && date_end(text, begin) == 0 &&
         std::ranges::any_of(number, is_one_digit);
}

// The end of a number at `at` that may be private, or 0.
size_t doubtful_end(const PlainText& text, size_t at) {
  if (text[at] == 'x' && digit(text[at + 1]) && !digit(text[at - 2])) {  // an extension
    const size_t end = text.skip(at + 1, digit, kLongestFigure);
    return end - at > kDigitsInCode && !letter(text[end]) ? end : 0;
  }
  if (!digit(text[at]) || date_end(text, at) != 0) return 0;
  const DigitGroups number(text, at);
  if (number.size() == 0) return 0;
  const size_t end = number.back().end;
  const bool is_dotted = number.size() > 1 && number.joined_by('.');
  if (letter(text[end]) || is_amount(text, number.back().end - number.back().digits.size(), end) ||
      (is_dotted &&
       (std::ranges::any_of(number, is_one_digit) || number.back().digits.size() == 3))) {
    return 0;
  }
  const bool has_year = std::ranges::any_of(number, is_year, &DigitGroups::Group::digits);
  const bool is_round = number.size() > 1 ? is_series(number) : number[0].digits.ends_with("000");
  const bool is_span = number.size() == 2 && number[1].separator != ' ' && !is_dotted &&
                       (has_year || number.digit_count() <= kDigitsInPrivateNumber);
  const size_t least = doubtful_digits(text, at, end, has_year && number.size() == 1);
  // "10/18-10/19", or a row of a table.
  const bool is_row =
      std::any_of(number.begin() + 1, number.end(), is_one_digit) ||
      (number.size() > 1 && number[1].separator == '/' && number[1].digits.size() <= 2);
  const bool is_named = number.size() == 1 && follows_noun(text, at);
  if (least == kDigitsInPrivateNumber && (is_round || is_span || is_row || is_named)) return 0;
  if (has_year && number.size() == 2 && number.digit_count() <= kDigitsInPrivateNumber) return 0;
  return number.digit_count() >= least ? end : 0;
}

// "Orders 48213 and 48214".
bool goes_on_list(const PlainText& text, size_t last_begin, size_t last_end, size_t begin,
                  size_t end) {
  std::string_view gap = text.slice(last_end, begin);
  if (gap.ends_with('#')) gap.remove_suffix(1);
  return end - begin == last_end - last_begin && (gap == ", " || gap == " and " || gap == " or ");
}

}  // namespace

std::vector<Figure> find_figures(std::string_view source) {
  const PlainText text(source);
  std::vector<Figure> figures;
  size_t labelled_begin = 0, labelled_end = 0;
  for (size_t begin = 0, end = 0;
       (begin = text.skip(end, [](char c) { return !alnum(c); })) < text.size();) {
    end = text.skip(begin, in_figure);
    while (!alnum(text[end - 1])) --end;
    const std::string_view token = text.slice(begin, end);
    if (token.size() > kLongestFigure || std::ranges::none_of(token, digit)) continue;
    const Label label = label_before(text, begin);
    std::optional<Figure::Kind> kind;
    if (label > Label::kPlace || goes_on_list(text, labelled_begin, labelled_end, begin, end)) {
      kind = Figure::kLabelled;
      labelled_begin = begin;
      labelled_end = end;
    } else if (is_time_of_day(token) || is_amount(text, begin, end) ||
               is_version(text, begin, end)) {
      kind = Figure::kQuantity;
    } else if (const size_t last = label == Label::kNone ? doubtful_end(text, begin) : 0) {
      kind = Figure::kDoubtful;
      end = last;
    } else if (is_technical(text, begin, end)) {
      kind = Figure::kTechnical;
    }
    if (kind) figures.push_back({text.source_position(begin), text.source_position(end), *kind});
  }
  return figures;
}

}  // namespace ec::pii
