// Whether the text after a cue is a password, a code or a key, and where it ends.
#include <algorithm>

#include "language/pii/digits.h"
#include "language/pii/lexicon.h"
#include "language/pii/scanners.h"

namespace ec::pii {
namespace {

constexpr size_t kMaxSecret = 512;
constexpr size_t kMaxQuoted = 80;
constexpr int kMaxWords = 24;

size_t token_end(const PlainText& text, size_t at) {
  size_t end = text.skip(at, visible, kMaxSecret);
  while (end > at && one_of(text[end - 1], ".,;:?)]>\"'`")) --end;
  return end;
}

// The closing quote, or the text's end while the quote is still open.
size_t quoted_end(const PlainText& text, size_t at) {
  const char quote = text[at];
  if (!one_of(quote, "\"'`") || blank(text[at + 1])) return 0;
  const size_t end = text.skip(at + 1, [&](char c) { return c != quote && c != '\n'; }, kMaxQuoted);
  return end > at + 1 && (text[end] == quote || end == text.size()) ? end : 0;
}

bool is_ordinal_or_time(std::string_view token) {
  if (!digit(token[0])) return false;
  if (token.find(':') <= 2) return true;
  const std::string_view rest = token.substr(std::min(token.size(), size_t{2}));
  for (const std::string_view ending : {"st", "nd", "rd", "th", "am", "pm"}) {
    if (token.substr(1) == ending || rest == ending) return true;
  }
  return false;
}

// A digit, a symbol or a capital where no word has one.
bool is_odd(std::string_view token) {
  if (token.size() < 4 || std::ranges::none_of(token, alnum)) return false;
  // "24-hour" and "8-character" describe.
  const size_t hyphen = token.find('-');
  if (hyphen <= 2 && digit(token[0]) && std::ranges::all_of(token.substr(hyphen + 1), lower)) {
    return false;
  }
  for (size_t i = 0; i < token.size(); ++i) {
    const char c = token[i];
    if (digit(c) || (i > 0 && upper(c) && lower(token[i - 1]))) return true;
    if (one_of(c, "@#$%^&*_+=~!") && i > 0 && (c != '!' || alnum(token.back()))) return true;
  }
  return false;
}

// "The password is incorrect", "the password is expiring soon".
bool describes(const PlainText& text, size_t at, size_t end) {
  static const Lexicon words("prose", {"common", "month", "said of a password"});
  const auto match = words.word_at(text, at);
  if (match && (match.end >= end || one_of(text[match.end], "'-/.,!"))) return true;
  const bool goes_on = text[end] == ' ' && lower(text[end + 1]);
  return goes_on && end - at > 6 &&
         (text.has(end - 2, "ed") || text.has(end - 2, "ly") || text.has(end - 3, "ing"));
}

// "123 456" and "ABCD 1234 EFGH".
size_t with_more_groups(const PlainText& text, size_t end) {
  for (int groups = 0; groups < 8 && text[end] == ' '; ++groups) {
    const size_t next = token_end(text, end + 1);
    const std::string_view group = text.slice(end + 1, next);
    const auto fits = [](char c) { return digit(c) || upper(c) || c == '#'; };
    if (std::ranges::none_of(group, digit) || !std::ranges::all_of(group, fits)) break;
    end = next;
  }
  return end;
}

size_t secret_end(const PlainText& text, size_t at, SecretForm form) {
  size_t end = token_end(text, at);
  if (end == at) return 0;
  if (is_ordinal_or_time(text.slice(at, end)) ||
      (text[at] == '$' && digit(text[end - 1]) &&
       std::ranges::none_of(text.slice(at, end), letter))) {
    return 0;
  }
  if (date_end(text, at) == end && form < SecretForm::kWord) return 0;
  const bool numeric = std::ranges::all_of(text.slice(at, end), digit);
  if (numeric) end = with_more_groups(text, end);
  const std::string_view token = text.slice(at, end);
  if (form == SecretForm::kCode) {
    const bool shouted = token.size() >= 5 && std::ranges::all_of(token, upper) &&
                         !upper(text[at - 2]) && !describes(text, at, end);
    const bool has_digit = std::ranges::any_of(token, digit) && token.back() != '%';
    return shouted || (has_digit && (is_odd(token) || (numeric && token.size() == 3))) ? end : 0;
  }
  if (is_odd(token)) return end;
  if (form == SecretForm::kOdd || std::ranges::none_of(token, alnum)) return 0;
  if (numeric) return end == text.size() ? end : 0;  // "the password is 8 characters long"
  if (digit(text[at]) && token.find('-') != std::string_view::npos) return 0;
  // A label on the next line: "Password:\nPhone: ..."
  if (describes(text, at, end) || text[end] == ':') return 0;
  if (form == SecretForm::kPhrase) {
    for (int words = 1; words < kMaxWords && text[end] == ' ' && alnum(text[end + 1]); ++words) {
      end = token_end(text, end + 1);
    }
  }
  return end;
}

}  // namespace

PiiSpan secret_at(const PlainText& text, size_t at, SecretForm form, PiiKind kind) {
  const size_t closing = quoted_end(text, at);
  if (closing != 0 && form >= SecretForm::kWord) return {at + 1, closing, kind};
  if (one_of(text[at], "\"'`([<")) ++at;
  return {at, std::max(at, secret_end(text, at, form)), kind};
}

}  // namespace ec::pii
