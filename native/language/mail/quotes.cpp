#include "language/mail/quotes.h"

#include <algorithm>
#include <array>

#include "language/mail/attributions.h"
#include "language/mail/header_blocks.h"
#include "language/mail/marks.h"

namespace ec::mail {
namespace {

bool is_blank(Lines lines) { return count_blank(lines, lines.size()) == lines.size(); }

// Apple Mail puts the attribution inside the quote, and old Yahoo adds a header block to it.
Wiped<Line> without_introduction(Lines lines) {
  constexpr std::array<uint8_t, 4> kNoQuote{};
  constexpr size_t kLongestBlock = 100;
  lines = lines.subspan(count_blank(lines, lines.size()));
  const Lines top = lines.first(std::min(lines.size(), kNoQuote.size()));
  lines = lines.subspan(attribution_size(top, kNoQuote, Doubt::kKeep));
  lines = lines.subspan(count_blank(lines, lines.size()));
  const HeaderBlocks blocks(lines.first(std::min(lines.size(), kLongestBlock)), Doubt::kKeep);
  lines = lines.subspan(blocks.size_at(0));
  return {lines.begin(), lines.end()};
}

}  // namespace

Quoting split_quotes(Lines lines, Doubt doubt) {
  const Marks marks = find_marks(lines, doubt);
  Wiped<Line> unmarked(lines.size());
  for (size_t at = 0; at < lines.size(); ++at) {
    if (marks.is_quote[at] == 0) unmarked[at] = lines[at];
  }
  const HeaderBlocks blocks(unmarked, doubt);
  const auto attribution_at = [&](size_t at) {
    return attribution_size(Lines(unmarked).subspan(at), std::span(marks.quote_follows).subspan(at),
                            doubt);
  };

  Wiped<Wiped<Line>> own(1);
  Wiped<Line> quoted;
  bool is_after_quote = false, has_answer = false;
  for (size_t at = 0; at < lines.size();) {
    const Line& line = lines[at];
    if (marks.is_quote[at] != 0) {
      quoted.emplace_back(without_mark(line.spelled));
      is_after_quote = true;
      ++at;
      continue;
    }
    const size_t block = blocks.size_at(at);
    if (const size_t size = block > 0 ? block : attribution_at(at)) {
      at += size;
      // Proton Mail writes both a title and an attribution.
      if (block == 1) at += attribution_at(at);
      // Under an answer, a header block begins an old mail even if that opens with a quote.
      const bool is_header = (block > 1 && has_answer) || (block > 0 && doubt == Doubt::kCut);
      if (marks.quote_follows[at - 1] != 0 && !is_header) continue;
      // With no marks, nothing says where the old mail ends.
      if (is_blank(quoted)) quoted.assign(lines.begin() + static_cast<ptrdiff_t>(at), lines.end());
      break;
    }
    if (is_after_quote && !line.is_blank()) {
      own.emplace_back();
      is_after_quote = false;
    }
    if (!is_after_quote) own.back().push_back(line);
    has_answer |= !line.is_blank();
    ++at;
  }
  return {std::move(own), without_introduction(quoted)};
}

}  // namespace ec::mail
