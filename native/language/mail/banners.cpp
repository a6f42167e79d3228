#include "language/mail/banners.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/mail/header_blocks.h"
#include "language/mail/lines.h"
#include "language/mail/phrases.h"
#include "language/mail/stamps.h"

namespace ec::mail {
namespace {

constexpr size_t kBannerBytes = 4096;
constexpr size_t kMostStatements = 24;
constexpr size_t kLinesInPastedHeader = 40;
// A shorter line was not broken for its length.
constexpr size_t kBrokenLine = 60;
// After a blank line the sender may be speaking, so advice needs more of a gateway's words.
constexpr size_t kTermsInSameParagraph = 2, kTermsInNextParagraph = 3;

struct BannerWords {
  Phrases headings{"banner headings"};
  Phrases external{"external"};
  Phrases tag_words{"tag words"};
  Phrases this_mail{"this mail"};
  Phrases origins{"origins"};
  Phrases rare_sender{"rare sender"};
  Phrases buttons{"banner buttons"};
  Phrases warnings{"warnings"};
  Phrases risks{"risks"};
  Phrases personal{"personal"};
};

const BannerWords& banner_words() {
  static const BannerWords words;
  return words;
}

std::string_view from_text(std::string_view text) {
  while (is_space(character_at(text, 0).code) || is_invisible(character_at(text, 0).code)) {
    text.remove_prefix(character_at(text, 0).size);
  }
  return text;
}

bool is_wrapped(std::string_view line, std::string_view below) {
  below = stripped(below.substr(0, below.find('\n')), " \t\r");
  if (below.empty() || is_rule(below) || is_rule(stripped(line, " \r"))) return false;
  if (starts_in_lower_case(below)) return true;
  // A greeting ends in a comma.
  return line.size() >= kBrokenLine && !ends_in_one_of(below, ",") &&
         !ends_in_one_of(stripped(line, " \r"), ">*");
}

// A sentence, a line that is not wrapped, or what stands in square brackets.
std::string_view first_statement(std::string_view text) {
  size_t line = 0;
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    const std::string_view above = text.substr(line, at - line);
    at += size;
    if (code == '\n') {
      if (!is_wrapped(above, text.substr(at))) return text.substr(0, at - 1);
      line = at;
    } else if (code == ']' || (ends_sentence(code) && !text.starts_with('[') &&
                               (code > 0x7F || is_space(character_at(text, at).code)))) {
      return text.substr(0, at);
    }
  }
  return text;
}

Text on_one_line(std::string_view statement) {
  Text text;
  for (const std::string_view token : tokens_of(statement, " \t\r\n")) {
    text.append(text.empty() ? "" : " ").append(token);
  }
  return Line(text).plain;
}

// Without "CAUTION:" and the like.
std::string_view below_headings(std::string_view text) {
  text = from_first_word(text);
  while (const size_t size = banner_words().headings.size_at_start(text)) {
    text = from_first_word(text.substr(size));
  }
  return text;
}

// The size of "[EXTERNAL]", "** External sender **" or "EXTERNAL EMAIL:" at the start, or 0.
size_t tag_size(std::string_view text) {
  const BannerWords& words = banner_words();
  const std::string_view line = text.substr(0, text.find('\n'));
  size_t size = 0;
  bool is_external = false;
  for (std::string_view rest = from_first_word(line); !rest.empty();) {
    const size_t word =
        std::max({words.external.size_at_start(rest), words.headings.size_at_start(rest),
                  words.tag_words.size_at_start(rest)});
    if (word == 0) break;
    is_external |= words.external.starts(rest);
    const std::string_view tail = rest.substr(word);
    rest = from_first_word(tail);
    const std::string_view marks = tail.substr(0, tail.size() - rest.size());
    if (!is_external || has(marks, "?")) continue;
    // "External: Bo and Cy" may open a list.
    const bool is_marked =
        !is_word_character(character_at(line, 0).code) ||
        count_characters(line.substr(0, line.size() - tail.size()), is_upper) > 2 ||
        words.headings.starts(line);
    if (rest.empty() || (is_marked && marks.find_first_of("]:*!>") != marks.npos)) {
      size = line.size() - rest.size() - (marks.ends_with('[') ? 1 : 0);
    }
  }
  return size;
}

// "This message came from outside your organisation."
bool states_origin(std::string_view plain) {
  const BannerWords& words = banner_words();
  const std::string_view text = below_headings(plain);
  if (has(text, "LearnAboutSenderIdentification") || words.rare_sender.is_in(text)) {
    return read_stamp(plain).has_address();
  }
  if (words.personal.is_in(text) || plain.ends_with('?') || !words.origins.is_in(text))
    return false;
  const bool has_heading = text.size() < from_first_word(plain).size();
  return words.this_mail.starts(text) ||
         (has_heading && (words.this_mail.is_in(text) || words.origins.starts(text))) ||
         (words.origins.starts(text) && words.warnings.is_in(text) && words.risks.is_in(text));
}

// "Do not open attachments unless you know the sender."
bool is_advice(std::string_view plain, bool opens_paragraph) {
  const BannerWords& words = banner_words();
  if (words.buttons.starts(from_first_word(plain))) return true;
  const bool is_link = !has(plain, " ") && has(plain, "://");
  if (is_link) return !opens_paragraph;
  const size_t warnings = words.warnings.count_in(plain), risks = words.risks.count_in(plain);
  return warnings > 0 && risks > 0 && !words.personal.is_in(plain) &&
         warnings + risks >= (opens_paragraph ? kTermsInNextParagraph : kTermsInSameParagraph);
}

bool starts_quote_or_signature(std::string_view text) {
  return text.starts_with('>') || text.starts_with("--\n") || text.starts_with("-- \n");
}

// Proofpoint marks both ends of its banner, and may put a preview of the mail above it.
std::string_view without_marked_banner(std::string_view text) {
  constexpr std::string_view kStart = "ZjQcmQRYFpfptBannerStart", kEnd = "ZjQcmQRYFpfptBannerEnd";
  const std::string_view head = text.substr(0, kBannerBytes);
  const size_t start = head.find(kStart), end = head.find(kEnd, start);
  if (end == head.npos || has(last_line(head.substr(0, start)), ">")) return text;
  const std::string_view rest = from_text(text.substr(end + kEnd.size()));
  const std::string_view preview = from_first_word(head.substr(0, start));
  const std::string_view word = preview.substr(0, word_end(preview, 0));
  const bool is_preview = !has(trimmed(preview), "\n\n") &&
                          from_first_word(rest.substr(0, kBannerBytes)).starts_with(word);
  return is_preview ? rest : text;
}

std::string_view without_pasted_header(std::string_view text) {
  const std::string_view head = text.substr(0, kBannerBytes);
  const Wiped<Line> lines = read_lines(head, kLinesInPastedHeader);
  const size_t blank = count_blank(lines, lines.size());
  const size_t size = HeaderBlocks(lines, Doubt::kCut).size_at(blank);
  if (size == 0) return text;
  return from_text(after(lines[blank + size - 1].spelled, text));
}

}  // namespace

std::string_view without_warning(std::string_view text) {
  text = without_marked_banner(text);
  std::string_view kept = text, rest = text;
  bool is_banner = false;
  for (size_t count = 0; count < kMostStatements; ++count) {
    const std::string_view next = from_text(rest);
    const bool opens_paragraph =
        count == 0 || std::ranges::count(rest.substr(0, rest.size() - next.size()), '\n') > 1;
    std::string_view statement = first_statement(next.substr(0, kLongestMarker));
    if (statement.empty() || starts_quote_or_signature(next)) break;
    const Text plain = on_one_line(statement);
    if (states_origin(plain)) {
      is_banner = true;
    } else if (const size_t tag = tag_size(next.substr(0, kLongestMarker))) {
      is_banner = true;
      // Advice may follow a tag in the same sentence.
      statement = next.substr(0, tag);
    } else if (!below_headings(plain).empty() && !is_advice(plain, opens_paragraph)) {
      break;
    }
    rest = next.substr(statement.size());
    if (is_banner) kept = from_text(rest);
  }
  return kept;
}

}  // namespace ec::mail

std::string_view ec::without_banner(std::string_view text) {
  return mail::without_warning(mail::without_pasted_header(mail::without_warning(text)));
}
