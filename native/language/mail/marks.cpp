#include "language/mail/marks.h"

#include <algorithm>

#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "language/mail/stamps.h"

namespace ec::mail {
namespace {

constexpr size_t kDeepestIndent = 4;
constexpr size_t kWordsInSpill = 3;
// The widths at which mailers wrap.
constexpr size_t kNarrowest = 70, kWidest = 100;

bool has_mark(const Line& line, Doubt doubt) {
  const std::string_view text = line.plain;
  if (is_between_arrows(text)) return false;
  const bool has_bar = text.starts_with("| ") || text == "|";
  if (doubt == Doubt::kCut) return has_bar || text.starts_with('>');
  if (line.spelled.find_first_not_of(" \t") > kDeepestIndent) return false;
  // A row of a table has further bars.
  return text.starts_with('>') ||
         (has_bar && text.find('|', text.find_first_not_of("| ")) == text.npos);
}

// ">50%" is a comparison, and ">From " a mail server's escape.
bool only_looks_marked(std::string_view text) {
  if (text.starts_with(">=") || text.starts_with(">From ")) return true;
  if (!text.starts_with('>')) return false;
  text = stripped(text.substr(1), " ");
  const auto [first, size] = character_at(text, 0);
  if (first == '$' || first == U'€' || first == U'£')
    return is_digit(character_at(text, size).code);
  const size_t end = text.find_first_not_of("0123456789 ");
  return is_digit(first) && end != text.npos && text[end] == '%';
}

// Whether a mailer wrapped the quote again and left its last words without a mark.
bool has_spilled(std::string_view quote, std::string_view line) {
  const Wiped<std::string_view> words = tokens_of(line);
  if (words.empty() || words.size() > kWordsInSpill || !starts_in_lower_case(line)) return false;
  const auto any = [](char32_t) { return true; };
  const size_t width = count_characters(quote, any) + count_characters(words.front(), any);
  return width >= kNarrowest && width <= kWidest && !ends_in_one_of(quote, ".?!:");
}

// Whether the line's ">" closes an address that the line above has opened.
bool closes_address(std::string_view above, std::string_view line) {
  const size_t open = above.rfind('<');
  if (open == above.npos || !line.starts_with('>') || !line.ends_with(':')) return false;
  const std::string_view address = above.substr(open);
  return has(address, "@") && address.find_first_of("> ") == address.npos;
}

}  // namespace

Marks find_marks(Lines lines, Doubt doubt) {
  Marks marks{Wiped<uint8_t>(lines.size()), Wiped<uint8_t>(lines.size())};
  for (size_t at = 0; at < lines.size(); ++at) {
    const bool above = at > 0 && marks.is_quote[at - 1] != 0;
    const bool below = at + 1 < lines.size() && has_mark(lines[at + 1], doubt);
    bool is_quote = has_mark(lines[at], doubt);
    if (is_quote && at > 0 && !above && closes_address(lines[at - 1].plain, lines[at].plain)) {
      is_quote = false;
    } else if (is_quote && !above && !below) {
      is_quote = doubt == Doubt::kCut || !only_looks_marked(lines[at].plain);
    } else if (!is_quote && above && below) {
      is_quote = has_spilled(lines[at - 1].plain, lines[at].plain);
    }
    marks.is_quote[at] = is_quote ? 1 : 0;
  }
  for (size_t at = lines.size(); at-- > 1;) {
    marks.quote_follows[at - 1] = (lines[at].is_blank() ? marks.quote_follows : marks.is_quote)[at];
  }
  return marks;
}

bool is_between_arrows(std::string_view plain) {
  return plain.starts_with(">>> ") && plain.ends_with(" >>>") && read_stamp(plain).is_moment();
}

std::string_view without_mark(std::string_view spelled) {
  const size_t mark = spelled.find_first_of(">|");
  if (mark == spelled.npos || count_characters(spelled.substr(0, mark), is_word_character) > 0) {
    return spelled;
  }
  spelled.remove_prefix(mark + 1);
  return spelled.substr(spelled.starts_with(' ') ? 1 : 0);
}

}  // namespace ec::mail
