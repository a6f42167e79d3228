#include "pii/secrets.h"

#include <algorithm>

#include "text/normalise.h"
#include "text/unicode.h"
#include "text/utf8.h"
#include "text/words.h"

namespace ec {
namespace {

constexpr size_t kLeadSize = 12;
// Fewer letters than this match a span by chance all the time.
constexpr size_t kTellingSize = 3;

void add_letter_runs(std::string_view text, Wiped<Text>& runs) {
  size_t begin = 0;
  for (size_t at = 0; at <= text.size();) {
    const auto [code, size] = character_at(text, at);
    if (!is_letter(code) && !is_mark(code)) {
      if (at - begin >= kTellingSize) runs.push_back(fold_case(text.substr(begin, at - begin)));
      begin = at + size;
    }
    at += std::max<size_t>(size, 1);
  }
}

bool is_credential(PiiKind kind) {
  return kind == PiiKind::kPassword || kind == PiiKind::kCode || kind == PiiKind::kKey;
}

}  // namespace

Text blank_spans(std::string_view text, const std::vector<PiiSpan>& spans) {
  Text blanked;
  size_t at = 0;
  for (const PiiSpan& span : spans) {
    blanked.append(text.substr(at, span.begin - at)).append(kBlank);
    at = span.end;
  }
  return blanked.append(text.substr(at));
}

Text Secrets::add_hidden(std::string_view text) { return add(text, find_pii(text), false); }

std::vector<PiiSpan> Secrets::add_visible(std::string_view text) {
  std::vector<PiiSpan> spans = find_pii(text);
  add(text, spans, true);
  return spans;
}

Text Secrets::add(std::string_view text, const std::vector<PiiSpan>& spans, bool is_visible) {
  for (const PiiSpan& span : spans) {
    const std::string_view secret = text.substr(span.begin, span.end - span.begin);
    secrets_.push_back(
        {fold_case(tail_of(text.substr(0, span.begin), kLeadSize)), fold_case(secret)});
    // A URL is made of ordinary words, which must stay usable.
    if (is_credential(span.kind) || (is_visible && span.kind != PiiKind::kUrl)) {
      add_letter_runs(secret, private_words_);
    }
  }
  Text blanked = blank_spans(text, spans);
  add_letter_runs(blanked, open_words_);
  return blanked;
}

bool Secrets::is_open(std::string_view word) const {
  return std::find(open_words_.begin(), open_words_.end(), word) != open_words_.end();
}

// The text follows a span: after the same lead, or from the span's own first letters.
bool Secrets::retraces(std::string_view text, size_t from, const Secret& secret) const {
  for (size_t at = from - std::min(from, secret.text.size()); at < text.size(); ++at) {
    if (text[at] != secret.text.front()) continue;
    const std::string_view before = text.substr(0, at), rest = text.substr(at);
    const std::string_view same(rest.begin(), std::ranges::mismatch(rest, secret.text).in1);
    if (at + same.size() <= from) continue;
    if (before.ends_with(secret.lead) &&
        (secret.lead.size() >= kTellingSize || before == secret.lead)) {
      return true;
    }
    const bool is_telling = at + kTellingSize <= from || same == secret.text;
    if (is_telling && last_word_start(before) == at && !is_open(trimmed(same))) return true;
  }
  return false;
}

bool Secrets::are_leaked_by(std::string_view text, size_t from) const {
  const auto is_retraced = [&](const Secret& secret) { return retraces(text, from, secret); };
  if (std::ranges::any_of(secrets_, is_retraced)) return true;
  if (private_words_.empty()) return false;
  const auto is_private = [&](const Word& place) {
    const std::string_view word = place.in(text);
    const auto is_part_of = [&](std::string_view whole) {
      return whole == word || (word.size() > kTellingSize && whole.starts_with(word));
    };
    return place.end > from && std::ranges::any_of(private_words_, is_part_of) && !is_open(word);
  };
  return std::ranges::any_of(find_words(text, last_word_start(text.substr(0, from))), is_private);
}

}  // namespace ec
