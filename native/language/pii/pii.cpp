#include "language/pii/pii.h"

#include <algorithm>
#include <array>

#include "base/fork_fence.h"
#include "language/pii/scanners.h"
#include "language/pii/text.h"

namespace ec {
namespace {

using pii::PlainText;

// Where two scanners find the same span, the earlier one names its kind.
constexpr std::array kScanners = {
    pii::find_mail_addresses, pii::find_ip_addresses, pii::find_cued,
    pii::find_urls,           pii::find_ibans,        pii::find_numbers,
    pii::find_keys,           pii::find_streets,      pii::find_chinese_streets,
};

void scan(const PlainText& text, pii::Spans& spans) {
  const size_t first = spans.size();
  for (const auto scanner : kScanners) scanner(text, spans);
  for (size_t i = first; i < spans.size(); ++i) {
    spans[i].begin = text.source_position(spans[i].begin);
    spans[i].end = text.source_position(spans[i].end);
  }
}

// Overlapping spans become one, of the kind of the longest.
void merge(pii::Spans& spans) {
  std::ranges::stable_sort(spans, {}, &PiiSpan::begin);
  size_t kept = 0, longest = 0;
  for (const PiiSpan span : spans) {
    const size_t size = span.end - span.begin;
    if (kept == 0 || span.begin >= spans[kept - 1].end) {
      spans[kept++] = span;
      longest = size;
      continue;
    }
    PiiSpan& last = spans[kept - 1];
    last.end = std::max(last.end, span.end);
    if (size > longest) last.kind = span.kind;
    longest = std::max(longest, size);
  }
  spans.resize(kept);
}

}  // namespace

std::vector<PiiSpan> find_pii(std::string_view text) {
  const ForkFence fence;  // the word lists are built on first use
  pii::Spans spans;
  const PlainText plain(text);
  scan(plain, spans);
  // An invalid byte may stand between two words or inside one, so both readings count.
  if (plain.damaged()) scan(PlainText(text, PlainText::Damage::kNothing), spans);
  merge(spans);
  return spans;
}

std::string_view name_of(PiiKind kind) {
  constexpr std::array<std::string_view, 11> kNames = {
      "email",          "phone",    "card", "account", "government_id", "ip_address", "url",
      "street_address", "password", "code", "key"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace ec
