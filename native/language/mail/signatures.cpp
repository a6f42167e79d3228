#include "language/mail/signatures.h"

#include <algorithm>
#include <iterator>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/mail/footers.h"
#include "language/mail/phrases.h"
#include "language/mail/stamps.h"
#include "language/people/salutations.h"

namespace ec::mail {
namespace {

constexpr size_t kLinesInCard = 12;
constexpr size_t kLinesUnderDashes = 40;
constexpr size_t kLongestCardLine = 200;
constexpr size_t kWordsInSignedName = 4;
constexpr size_t kDigitsInTelephone = 9;
constexpr size_t kWordsInSentence = 5;

bool is_sentence(std::string_view line) {
  const auto is_plain_word = [](std::string_view word) {
    const auto is_other = [](char32_t code) { return !is_letter(code) || is_upper(code); };
    return starts_in_lower_case(word) && count_characters(word, is_other) == 0;
  };
  const auto count = static_cast<size_t>(std::ranges::count_if(tokens_of(line), is_plain_word));
  return count >= kWordsInSentence || (count >= 2 && ends_in_one_of(line, ".?!:")) ||
         line.ends_with("。");
}

bool is_sign_off(std::string_view line) {
  static const Phrases others("sign-offs");
  line = stripped(line, ",.! ");
  return others.is(line) || (last_sentence(line) == line && ends_in_closing(line));
}

// A postscript or a footnote.
bool is_afterthought(std::string_view line) {
  static const Phrases postscripts("postscripts");
  const bool is_numbered = line.starts_with('[') && is_digit(character_at(line, 1).code);
  return is_numbered || postscripts.starts(line);
}

bool has_contact_detail(std::string_view line) {
  size_t digits = 0, gap = 0;
  for (const char byte : line) {
    if (byte >= '0' && byte <= '9') {
      if (++digits == kDigitsInTelephone) return true;
      gap = 0;
    } else if (++gap > 2 || !has(" ().-", {&byte, 1})) {
      digits = 0;
    }
  }
  return has(line, "www.") || has(line, "://") || read_stamp(line).has_address();
}

bool opens_paragraph(Lines lines, size_t at) {
  if (lines[at].is_blank() || is_rule(lines[at].plain)) return false;
  return at == 0 || lines[at - 1].is_blank() || is_rule(lines[at - 1].plain);
}

// Whether the sender goes on writing below the paragraph at the start of `lines`.
bool is_followed_by_text(Lines lines) {
  lines = lines.first(std::min(lines.size(), kLinesUnderDashes));
  for (size_t at = 1; at < lines.size(); ++at) {
    const std::string_view line = lines[at].plain;
    if (line == "--") break;
    if (opens_paragraph(lines, at) && (is_sentence(line) || is_sign_off(line)) &&
        !is_small_print(lines.subspan(at))) {
      return true;
    }
  }
  return false;
}

// How the text above a paragraph ends.
enum class Ending : uint8_t { kGreeting, kSentence, kSigned };

Ending ending_of(Lines body) {
  size_t end = body.size();
  while (end > 0 && body.size() - end < kLinesUnderDashes && body[end - 1].is_blank()) --end;
  if (end == 0) return Ending::kGreeting;
  const std::string_view line = body[end - 1].plain;
  const bool is_first = end == count_blank(body, kLinesUnderDashes) + 1;
  if (is_sentence(line)) return Ending::kSentence;
  if (is_first && (greeting_size(line) > 0 || line.ends_with(','))) return Ending::kGreeting;
  return is_first || ends_in_one_of(line, ".?!:,") ? Ending::kSentence : Ending::kSigned;
}

// Whether the paragraph at the start of `lines` begins the small print under `body`.
bool starts_small_print(Lines body, Lines lines) {
  const Disclaimer disclaimer = disclaimer_at(lines);
  if (disclaimer == Disclaimer::kNone && (body.empty() || !starts_notice(lines))) return false;
  const Ending ending = ending_of(body);
  if (ending == Ending::kSigned) return true;
  if (ending == Ending::kGreeting && disclaimer == Disclaimer::kLikely) return false;
  return !is_followed_by_text(lines);
}

bool is_delimiter(Lines lines, size_t at, Doubt doubt) {
  const Line& line = lines[at];
  if (line.spelled == "-- " || (line.plain == "--" && doubt == Doubt::kCut)) return true;
  if (line.plain == "--" || line.plain == "—" || line.plain == "__") {
    // Editors strip the delimiter's space, but people also put dashes between paragraphs.
    const Lines below = lines.subspan(at + 1, std::min(lines.size() - at - 1, kLinesUnderDashes));
    const size_t first = count_blank(below, below.size());
    const auto filled = std::ranges::count(below, false, &Line::is_blank);
    return static_cast<size_t>(filled) <= kLinesInCard &&
           (first == below.size() || !is_sentence(below[first].plain));
  }
  return false;
}

Wiped<std::string_view> name_words(std::string_view folded) {
  Wiped<std::string_view> words = tokens_of(stripped(folded, "*-_ "), " |,");
  std::ranges::sort(words);
  words.erase(std::unique(words.begin(), words.end()), words.end());
  return words;
}

// Where the title, firm and numbers under the sender's name begin, or the end.
size_t card_start(Lines lines, std::string_view sender) {
  Wiped<size_t> filled;  // from the last line up
  for (size_t at = lines.size(); at-- > 0 && filled.size() < kLinesInCard;) {
    if (!lines[at].is_blank()) filled.push_back(at);
  }
  const Text name = fold_case(sender);
  const Wiped<std::string_view> own = name_words(name);
  size_t start = lines.size();
  bool has_contact = false;
  // Upwards through what could be a card, so that the name nearest to the text wins.
  for (size_t place = 0; place + 1 < filled.size(); ++place) {
    const size_t at = filled[place];
    const std::string_view line = lines[at].plain;
    if (line.size() > kLongestCardLine || is_sentence(line) || is_afterthought(line)) break;
    const Text folded = fold_case(line);
    const Wiped<std::string_view> words = name_words(folded);
    const bool is_apart = lines[at - 1].is_blank(), is_contact = has_contact_detail(line);
    if (has_contact) {
      const bool is_signed = is_sign_off(lines[filled[place + 1]].plain);
      const bool is_first_name = !words.empty() && words.size() < own.size() &&
                                 std::ranges::includes(own, words) &&
                                 (is_apart || start < lines.size());
      const bool is_name = words.size() <= kWordsInSignedName && !has(line, ":") && !is_contact;
      if (is_name && (is_signed || is_first_name)) return filled[place - 1];
      if (is_apart && own.size() > 1 && std::ranges::includes(words, own)) start = at;
    }
    has_contact |= is_contact;
  }
  return start;
}

Wiped<Line> without_client_lines(Lines lines, Wiped<Line>& client_lines) {
  Wiped<Line> rest;
  for (const Line& line : lines) {
    // Wherever it stands: a phone puts it above the quote even if the answer goes below.
    if (is_client_line(line.plain)) {
      client_lines.push_back(line);
    } else if (!line.is_blank() || client_lines.empty() ||
               (!rest.empty() && !rest.back().is_blank())) {
      rest.push_back(line);
    }
  }
  return rest;
}

// Moves one stretch to the end of `body`, up to its footer. Returns the footer.
Lines add_up_to_footer(Lines lines, Doubt doubt, Wiped<Line>& body) {
  for (size_t at = 0; at < lines.size(); ++at) {
    if (is_delimiter(lines, at, doubt) ||
        (opens_paragraph(lines, at) && starts_small_print(body, lines.subspan(at)))) {
      return lines.subspan(at);
    }
    body.push_back(lines[at]);
  }
  return {};
}

}  // namespace

MailParts split_signature(std::span<const Wiped<Line>> stretches, std::string_view sender,
                          Doubt doubt) {
  Wiped<Line> body, signature, client_lines;
  for (const Wiped<Line>& stretch : stretches) {
    const size_t known = signature.size() + client_lines.size();
    const Wiped<Line> lines = without_client_lines(stretch, client_lines);
    while (!body.empty() && body.back().is_blank()) body.pop_back();
    if (!body.empty()) body.emplace_back();
    // Under the quote of a mail that is signed already, a list adds its footer below a rule.
    const bool is_added = !signature.empty() && &stretch == &stretches.back() && !lines.empty() &&
                          is_rule(lines.front().plain);
    const Lines footer = is_added ? Lines(lines) : add_up_to_footer(lines, doubt, body);
    const size_t end = card_start(body, sender);
    for (const Lines part : {Lines(body).subspan(end), footer}) {
      std::ranges::copy_if(part, std::back_inserter(signature),
                           [](const Line& line) { return line.plain != "--"; });
    }
    body.resize(end);
    if (footer.empty() && signature.size() + client_lines.size() == known) continue;
    const auto is_divider = [](std::string_view line) {
      return stripped(line, "- ").empty() || is_rule(line);
    };
    while (!body.empty() && is_divider(body.back().plain)) body.pop_back();
  }
  signature.insert(signature.end(), client_lines.begin(), client_lines.end());
  return {joined(body), joined(signature), {}};
}

}  // namespace ec::mail
