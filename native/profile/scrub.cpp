#include "profile/scrub.h"

#include <algorithm>

#include "pii/pii.h"
#include "pii/secrets.h"
#include "profile/quotes.h"
#include "text/normalise.h"
#include "text/unicode.h"
#include "text/utf8.h"
#include "text/words.h"

namespace ec {
namespace {

// Quotes may stand above the answer, so more is read than is kept.
constexpr size_t kReadBytes = 8 * kLongestBody;
constexpr size_t kLongestLine = 200;
// Beside a contact detail, more words than this make a sentence.
constexpr size_t kWordsInLabel = 2;

bool has_letter(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += character_at(text, at).size) {
    if (is_letter(character_at(text, at).code)) return true;
  }
  return false;
}

// "Tel: [...]" and "[...] | fax [...]".
bool is_contact_line(std::string_view line) {
  size_t blanks = 0;
  for (size_t at = line.find(kBlank); at != line.npos; at = line.find(kBlank, at + 1)) ++blanks;
  return blanks > 0 && find_words(line).size() <= kWordsInLabel * blanks;
}

// Detection comes before the cut, which could hide a span from it.
Text blanked(std::string_view text, size_t most) {
  return flattened(head_of(blank_spans(text, find_pii(text)), most));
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

Text scrub_body(std::string_view text, std::string_view previous) {
  const Text own = own_text(normalise_head(text, kReadBytes), normalise_head(previous, kReadBytes));
  const Text safe = blanked(own, kLongestBody);
  Text body;
  for (const std::string_view line : lines_of(safe)) {
    if (!is_contact_line(line)) body.append(line) += '\n';
  }
  return has_letter(body) ? Text(trimmed(body)) : Text();
}

Text scrub_line(std::string_view text) {
  Text line = blanked(normalise_head(text, kLongestBody), kLongestLine);
  std::ranges::replace(line, '\n', ' ');
  return Text(trimmed(line));
}

}  // namespace ec
