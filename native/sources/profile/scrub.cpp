#include "sources/profile/scrub.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "base/text/unicode.h"
#include "base/text/utf8.h"
#include "base/text/words.h"
#include "language/people/recipients.h"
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

// Detection comes before the cut, which could hide a span from it.
Text scrubbed(std::string_view text, std::span<const Withheld> withheld, size_t most) {
  return flattened(head_of(blanked(text, withheld), most));
}

Text scrub_own(std::string_view text, std::string_view answered, bool is_asked_for) {
  const Text own = own_text(normalise_head(text, kReadBytes), answered);
  const Text safe = scrubbed(own, find_withheld(own, find_pii(own), is_asked_for), kLongestBody);
  Text body;
  for (const std::string_view line : lines_of(safe)) {
    if (!is_contact_line(line)) body.append(line) += '\n';
  }
  return has_letter(body) ? Text(trimmed(body)) : Text();
}

Text one_line(Text text) {
  std::ranges::replace(text, '\n', ' ');
  return Text(trimmed(text));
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

Text scrub_body(std::string_view text, std::string_view subject, std::string_view previous) {
  const Text answered = normalise_head(previous, kReadBytes);
  return scrub_own(text, answered,
                   asks_for_secret(normalise_head(subject, kLongestBody), answered));
}

Text scrub_answer(std::string_view text) { return scrub_own(text, {}, true); }

Text scrub_subject(std::string_view text) {
  const Text subject = normalise_head(text, kLongestBody);
  return one_line(scrubbed(subject, find_withheld(subject, find_pii(subject)), kLongestLine));
}

Text scrub_recipients(std::string_view text) {
  const Text names = names_of(normalise_head(text, kRecipientBytes));
  return one_line(scrubbed(names, as_withheld(find_pii(names)), kLongestLine));
}

}  // namespace ec
