#include "language/mail/own_text.h"

#include <algorithm>

#include "language/mail/attributions.h"
#include "language/mail/lines.h"
#include "language/mail/marks.h"
#include "language/mail/parts.h"

namespace ec {
namespace {

// A host may pass no more of a field than this, so such a text may start inside a line.
constexpr size_t kShortestWindow = 900;
constexpr size_t kOpeningBytes = 300;

// Most texts end here, at the cost of two searches.
bool may_open_with_quote(std::string_view typed) {
  if (typed.starts_with('>') || mail::has(typed, "\n>")) return true;
  const std::string_view opening = typed.substr(0, kOpeningBytes);
  const size_t colon = opening.find(":\n");
  return colon != opening.npos &&
         !mail::has(mail::stripped(opening.substr(0, colon), "\n"), "\n\n");
}

// It stands at the cursor while the mail is cut, and is of private use.
constexpr std::string_view kCursorMark = "\uE07C";

Text without_cursor_marks(std::string_view given) {
  Text text(given.substr(0, kMostMailBytes));
  for (size_t at = 0; (at = text.find(kCursorMark, at)) != text.npos;)
    text.replace(at, kCursorMark.size(), "\uFFFD");
  return text;
}

}  // namespace

size_t own_text_start(std::string_view typed) {
  if (!may_open_with_quote(typed)) return 0;
  const Wiped<mail::Line> all = mail::read_lines(typed, kMostMailLines);
  const mail::Lines lines = all;
  const mail::Marks marks = mail::find_marks(lines, Doubt::kKeep);
  const size_t top = mail::count_blank(lines, lines.size());
  size_t at = top;
  if (at < lines.size() && marks.is_quote[at] == 0) {
    const std::span follows = std::span(marks.quote_follows).subspan(at);
    const size_t size = mail::attribution_size(lines.subspan(at), follows, Doubt::kKeep);
    const bool is_cut = typed.size() >= kShortestWindow && at == 0 && follows[0] != 0;
    at += std::max<size_t>(size, is_cut ? 1 : 0);
    if (at == top) return 0;
  }
  const size_t last = lines.size() - 1;
  while (at < last && (marks.is_quote[at] != 0 || lines[at].is_blank())) ++at;
  const auto is_marked = [](uint8_t mark) { return mark != 0; };
  if (at > last || std::ranges::any_of(std::span(marks.is_quote).subspan(at), is_marked)) return 0;
  return static_cast<size_t>(lines[at].spelled.data() - typed.data());
}

std::optional<OwnText> own_text_around(std::string_view before, std::string_view after,
                                       std::string_view sender) {
  const Text start = without_cursor_marks(before), rest = without_cursor_marks(after);
  const Text body = split_mail(Text(start).append(kCursorMark).append(rest), sender).body;
  const size_t cursor = body.find(kCursorMark);
  if (cursor == body.npos) return std::nullopt;
  OwnText own{body.substr(0, cursor), body.substr(cursor + kCursorMark.size())};
  // Before a ">" or behind "wrote:", the mark itself makes the line look like the writer's.
  const Text marked = own.before + own.after, unmarked = split_mail(start + rest, sender).body;
  constexpr std::string_view kGaps = " \t\n";
  if (mail::tokens_of(marked, kGaps) != mail::tokens_of(unmarked, kGaps)) return std::nullopt;
  return own;
}

}  // namespace ec
