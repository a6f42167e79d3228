#include "language/mail/attributions.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "language/mail/phrases.h"
#include "language/mail/stamps.h"

namespace ec::mail {
namespace {

constexpr size_t kMostLines = 4;
constexpr size_t kLongestAttribution = 600;
constexpr size_t kWordsInTail = 3;
constexpr size_t kWordsBeforeDate = 3;
// A client's own words, with a weekday, a month and the particles of a name.
constexpr size_t kMostLowerCaseWords = 12;

struct Vocabulary {
  Phrases verbs{"wrote"};
  Phrases quoting{"quoting"};
  Phrases openers{"date openers"};
  Phrases speech{"speech"};
  Phrases own_words{"I wrote"};
};

const Vocabulary& words() {
  static const Vocabulary vocabulary;
  return vocabulary;
}

// Names and addresses do not count: Will may write from we@example.com.
bool is_speech(std::string_view text) {
  const Wiped<std::string_view> tokens = tokens_of(text, " ,");
  if (tokens.size() > 1 && tokens.front().ends_with(':')) return true;
  return std::ranges::any_of(tokens, [](std::string_view token) {
    return starts_in_lower_case(token) && words().speech.is(token);
  });
}

bool opens_with_date(std::string_view text) {
  text = stripped(text, "- ");
  const size_t digit = text.find_first_of("0123456789");
  return words().openers.starts(text) ||
         (digit != text.npos && tokens_of(text.substr(0, digit)).size() <= kWordsBeforeDate);
}

// Polish and Russian clients add a feminine ending in brackets.
bool ends_in_verb(std::string_view text) {
  text = stripped(text, ": ");
  return words().verbs.ends(text.ends_with(')') ? text.substr(0, text.rfind('(')) : text);
}

// The full stop of "p.m." or "г." ends none.
bool ends_a_sentence(std::string_view text) {
  if (!text.ends_with('.')) return ends_in_one_of(text, "!?") || text.ends_with("。");
  const Wiped<std::string_view> tokens = tokens_of(text, " .");
  return !tokens.empty() && count_characters(tokens.back(), is_letter) > 1;
}

// Whether `line` could be the wrapped rest of an attribution that begins with `above`.
bool continues(std::string_view above, std::string_view line) {
  if (above.ends_with('<')) return true;
  const Stamp first = read_stamp(above), second = read_stamp(line);
  if ((first.has_date && second.has_date) || (first.has_address() && second.has_address())) {
    return false;
  }
  const bool goes_on_in_figures = is_digit(character_at(line, 0).code) && !second.has_date;
  const bool is_name = count_lower_case_words(above) <= 1 && !ends_in_one_of(above, ".,!?:");
  if (is_name && (line.starts_with('<') || line.starts_with("(<")) && second.has_address()) {
    return true;
  }
  // A verb, or the end of an address, starts no line of a writer's.
  const bool is_rest =
      line.starts_with('<') || line.find('>') < line.find('<') || words().verbs.starts(line);
  const bool has_numbers = is_rest || goes_on_in_figures ? count_characters(above, is_digit) > 0
                                                         : first.has_date || first.has_time();
  const bool is_dated = has_numbers && opens_with_date(above);
  const bool is_named = first.is_bracketed && !is_speech(above);
  if (!is_dated && !is_named) return false;
  if (is_rest) return true;
  // A name and an address with nothing behind them may end a signature.
  if (!is_dated && above.ends_with('>') && second.has_date && words().verbs.is_in(line) &&
      !starts_in_lower_case(line)) {
    return false;
  }
  const bool is_tail = tokens_of(line).size() <= kWordsInTail && starts_in_lower_case(line);
  return is_tail || ((goes_on_in_figures || !ends_a_sentence(above)) && !is_speech(above));
}

// All that follows will be cut, so the text must be one that only a client writes.
bool introduces_unmarked(std::string_view text, const Stamp& stamp, Doubt doubt) {
  const bool has_verb = words().verbs.is_in(text), has_colon = text.ends_with(':');
  if (has_verb && has_colon && doubt == Doubt::kCut && !words().own_words.is_in(text)) return true;
  if (stamp.is_bracketed && has_colon && ends_in_verb(text)) return true;
  if (text.ends_with('.') || is_speech(text)) return false;
  const bool is_stamped = stamp.has_date && (stamp.has_time() || stamp.has_address());
  if (is_stamped && has_verb && (opens_with_date(text) || count_lower_case_words(text) <= 3))
    return true;
  return has_colon && stamp.is_bracketed && stamp.is_moment() &&
         count_lower_case_words(text) <= kMostLowerCaseWords;
}

bool introduces_marked(std::string_view text, const Stamp& stamp) {
  const bool has_verb = words().verbs.is_in(text);
  if (!text.ends_with(':')) return has_verb && (stamp.has_address() || stamp.is_moment());
  if (has_verb && (stamp.has_address() || stamp.has_date || stamp.has_time())) return true;
  // "Ann Lee wrote:", but not "I disagree with what you wrote:".
  const bool is_short = tokens_of(text).size() <= 3 || count_lower_case_words(text) <= 2;
  if (ends_in_verb(text)) return is_short || opens_with_date(text);
  if (is_speech(text)) return false;
  if (stamp.has_address()) return stamp.is_bracketed || stamp.has_date || stamp.has_time();
  if (stamp.is_moment()) return count_lower_case_words(text) <= 3 || opens_with_date(text);
  return is_short && (has_verb || words().quoting.starts(text));
}

// Gmail once wrote only "2024/5/3 Ann Lee <ann@example.com>".
bool is_date_and_mailbox(std::string_view text, const Stamp& stamp) {
  const bool starts_with_year = text.find_first_not_of("0123456789") == 4;
  return starts_with_year && stamp.has_date && stamp.is_bracketed &&
         stripped(text, ": ").ends_with('>');
}

bool is_attribution(std::string_view text, bool quote_follows, Doubt doubt) {
  const bool is_closed =
      ends_in_one_of(text, ":>") || text.ends_with("...") || text.ends_with("---");
  if (!is_closed) return false;
  text = stripped(text, "- ");
  const Stamp stamp = read_stamp(text);
  return is_date_and_mailbox(text, stamp) || introduces_unmarked(text, stamp, doubt) ||
         (quote_follows && introduces_marked(text, stamp));
}

}  // namespace

size_t attribution_size(Lines lines, std::span<const uint8_t> quote_follows, Doubt doubt) {
  Text text;
  size_t size = 0;
  for (size_t at = 0; at < std::min(lines.size(), kMostLines); ++at) {
    const std::string_view line = lines[at].plain;
    if (line.empty() || text.size() + line.size() >= kLongestAttribution) break;
    if (at > 0 && !continues(text, line)) break;
    text.append(at > 0 ? " " : "").append(line);
    if (is_attribution(text, quote_follows[at] != 0, doubt)) size = at + 1;
    // After an address, the verb may still come on the next line.
    if (text.ends_with(':') && size > 0) break;
  }
  return size;
}

}  // namespace ec::mail
