#include "sources/profile/scrub.h"

#include <algorithm>
#include <iterator>

#include "base/fork_fence.h"
#include "base/hash.h"
#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/recipients.h"
#include "language/pii/topics.h"
#include "language/pii/withheld.h"
#include "sources/profile/quotes.h"

namespace ec {
namespace {

// Quotes may stand above the answer, so more is read than is kept.
constexpr size_t kReadBytes = 8 * kLongestBody;
constexpr size_t kLongestLine = 200;
constexpr size_t kRecipientBytes = 4096;
// Beside a contact detail, more words than this make a sentence.
constexpr size_t kWordsInLabel = 2;

bool has_letter(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    if (is_letter(character_at(text, at).code)) return true;
  }
  return false;
}

// "Tel: [...]" and "[...] | fax [...]", but no sentence.
bool is_contact_line(std::string_view line) {
  if (ends_sentence(character_before(line, line.size()).code)) return false;
  size_t blanks = 0;
  for (size_t at = line.find(kBlank); at != line.npos; at = line.find(kBlank, at + 1)) ++blanks;
  return blanks > 0 && find_words(line).size() <= kWordsInLabel * blanks;
}

std::vector<PiiSpan> spans_in(std::string_view text, Stage stage) {
  std::vector<PiiSpan> spans = find_pii(text);
  std::erase_if(spans, [&](const PiiSpan& span) {
    const std::string_view found = Word{span.begin, span.end}.in(text);
    return stage == Stage::kStored && !has_letter(found) && flattened(found) == found;
  });
  return spans;
}

// Detection comes before the cut, which could hide a span from it. These four keep the digits.
Text safe_part(std::string_view text, std::span<const Withheld> withheld, size_t most) {
  return Text(head_of(blanked(text, withheld), most));
}

Text safe_body(std::string_view text, std::string_view answered, bool is_asked_for, Stage stage) {
  const Text own = own_text(normalise_head(text, kReadBytes), answered);
  const std::vector<Withheld> withheld = find_withheld(own, spans_in(own, stage), is_asked_for);
  const Text safe = safe_part(own, withheld, kLongestBody);
  // The blanks of stored text may be those of forgetting, which make no contact line.
  const bool keeps_lines = stage == Stage::kStored && withheld.empty();
  Text body;
  for (const std::string_view line : lines_of(safe)) {
    if (keeps_lines || !is_contact_line(flattened(line))) body.append(line) += '\n';
  }
  return has_letter(body) ? body : Text();
}

Text safe_answer(std::string_view text, std::string_view subject, std::string_view answered,
                 Stage stage) {
  const bool is_asked_for = asks_for_secret(normalise_head(subject, kLongestBody), answered);
  return safe_body(text, answered, is_asked_for, stage);
}

Text safe_subject(std::string_view text, Stage stage) {
  const Text subject = normalise_head(text, kLongestBody);
  return safe_part(subject, find_withheld(subject, spans_in(subject, stage)), kLongestLine);
}

Text as_stored(std::string_view safe) { return Text(trimmed(flattened(safe))); }

Text one_line(Text safe) {
  std::ranges::replace(safe, '\n', ' ');
  return as_stored(safe);
}

Text scrub_names(std::string_view names, Stage stage) {
  return one_line(safe_part(names, as_withheld(spans_in(names, stage)), kLongestLine));
}

// Mail programs wrap one text in different ways.
void append_squeezed(Text& all, std::string_view text) {
  std::ranges::copy_if(text, std::back_inserter(all),
                       [](char byte) { return static_cast<uint8_t>(byte) > ' '; });
  all += '\n';
}

}  // namespace

Text flattened(std::string_view text) {
  Text flat;
  flat.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const auto [code, size] = character_at(text, at);
    if (code < ' ' && code != '\n') {
      flat += ' ';
    } else if (code >= 0x80 ? is_digit(code) : code >= '0' && code <= '9') {
      flat += '0';
    } else {
      flat.append(text.substr(at, size));
    }
    at += size;
  }
  return flat;
}

Text scrub_body(std::string_view text, std::string_view subject, std::string_view previous,
                Stage stage) {
  return as_stored(safe_answer(text, subject, normalise_head(previous, kReadBytes), stage));
}

Text scrub_stored_body(std::string_view body, std::string_view subject) {
  const Text again = scrub_body(body, subject, {}, Stage::kStored);
  // Its blank lines stay as they are, so that the mail is known when it is learned again.
  Text before, after;
  append_squeezed(before, body);
  append_squeezed(after, again);
  return before == after ? as_stored(body) : again;
}

Text scrub_answer(std::string_view text) {
  return as_stored(safe_body(text, {}, true, Stage::kWritten));
}

Text scrub_subject(std::string_view text, Stage stage) {
  return one_line(safe_subject(text, stage));
}

Text scrub_recipients(std::string_view text) {
  const Text greeted = normalise_head(recipient_lists(text).front(), kRecipientBytes);
  return scrub_names(names_of(greeted), Stage::kWritten);
}

Text scrub_stored_names(std::string_view names) {
  return scrub_names(normalise_head(names, kRecipientBytes), Stage::kStored);
}

Wiped<std::string_view> stored_names(std::string_view names) {
  Wiped<std::string_view> all;
  while (!names.empty()) {
    const size_t size = std::min(names.find(','), names.size());
    all.push_back(trimmed(names.substr(0, size)));
    names.remove_prefix(std::min(size + 1, names.size()));
  }
  return all;
}

Scrubbed scrub_sent(std::string_view text, std::string_view subject, std::string_view previous) {
  const Text answered = normalise_head(previous, kReadBytes);
  const Text body = safe_answer(text, subject, answered, Stage::kWritten);
  const Text line = safe_subject(subject, Stage::kWritten);
  Text all;
  for (const Text* part : {&line, &body, &answered}) append_squeezed(all, *part);
  return {one_line(line), as_stored(body), hash_bytes(all) | 1U};
}

Text without_rare_words(std::string_view text,
                        const std::function<bool(std::string_view)>& is_harmless) {
  const ForkFence fence;  // the word lists are built on first use
  std::vector<Withheld> rare;
  for (const pii::Term& term : pii::read_terms(text)) {
    const std::string_view word = term.place.in(text);
    if (term.roles != 0 || !has_letter(word) || (is_harmless && is_harmless(word))) continue;
    rare.push_back({term.place.begin, term.place.end, Withheld::kDoubtful});
  }
  return blanked(text, rare);
}

}  // namespace ec
