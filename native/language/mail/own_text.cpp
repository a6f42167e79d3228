#include "language/mail/own_text.h"

#include <algorithm>

#include "language/mail/attributions.h"
#include "language/mail/lines.h"
#include "language/mail/marks.h"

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

}  // namespace ec
