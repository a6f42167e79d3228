#include "language/pii/secrets.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/pii/topics.h"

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

}  // namespace

Text Secrets::add_hidden(std::string_view text, bool is_asked_for) {
  const std::vector<PiiSpan> spans = find_pii(text);
  add_spans(text, spans, false);
  const std::vector<Withheld> withheld = find_uncopied(text, spans, is_asked_for);
  for (const Withheld& part : withheld) add(text, part.begin, part.end, false);
  return add_rest(text, withheld);
}

Text Secrets::add_people(std::string_view text) {
  const std::vector<PiiSpan> spans = find_pii(text);
  add_spans(text, spans, false);
  return add_rest(text, as_withheld(spans));
}

void Secrets::add_visible(std::string_view text, std::span<const PiiSpan> spans) {
  add_spans(text, spans, true);
  // The writer sees this text, so only a stated value is worth the silence that it costs.
  std::vector<Withheld> values = find_withheld(text, spans);
  std::erase_if(values, [](const Withheld& part) { return part.kind == Withheld::kDoubtful; });
  for (const Withheld& part : values) {
    if (part.kind != Withheld::kStated) continue;
    const std::string_view value = text.substr(part.begin, part.end - part.begin);
    for (const pii::Term& term : pii::read_terms(value)) {
      if (!term.is(pii::Term::kEveryday)) add_letter_runs(term.place.in(value), private_words_);
    }
  }
  add_rest(text, values);
}

void Secrets::add_spans(std::string_view text, std::span<const PiiSpan> spans, bool is_visible) {
  for (const PiiSpan& span : spans) {
    add(text, span.begin, span.end, true);
    // A URL is made of ordinary words, which must stay usable.
    if (is_credential(span.kind) || (is_visible && span.kind != PiiKind::kUrl)) {
      add_letter_runs(text.substr(span.begin, span.end - span.begin), private_words_);
    }
  }
}

void Secrets::add(std::string_view text, size_t begin, size_t end, bool is_detected) {
  secrets_.push_back({fold_case(tail_of(text.substr(0, begin), kLeadSize)),
                      fold_case(text.substr(begin, end - begin)), is_detected});
}

Text Secrets::add_rest(std::string_view text, std::span<const Withheld> withheld) {
  Text rest = blanked(text, withheld);
  add_letter_runs(rest, open_words_);
  return rest;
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
    const bool is_telling =
        secret.is_detected && (at + kTellingSize <= from || same == secret.text);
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
