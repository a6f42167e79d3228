#include "language/mail/parts.h"

#include "base/text/normalise.h"
#include "language/mail/banners.h"
#include "language/mail/header_blocks.h"
#include "language/mail/lines.h"
#include "language/mail/quotes.h"
#include "language/mail/signatures.h"

namespace ec {
namespace {

constexpr size_t kLongestResidue = 200;
constexpr size_t kLongestName = 200;

// The size of what a client has left at `at` for a picture or a link, in a mail's plain version.
size_t residue_at(std::string_view text, size_t at) {
  const std::string_view rest = text.substr(at, kLongestResidue);
  const auto closed_by = [&](std::string_view stops) {
    const size_t end = rest.find_first_of(stops, 1);
    return end != rest.npos && rest[end] == stops.front() ? end + 1 : 0;
  };
  constexpr std::string_view kObject = "\uFFFC";
  if (rest.starts_with(kObject)) return kObject.size();
  if (rest.starts_with("[cid:") || rest.starts_with("[image:")) return closed_by("][\n");
  const bool is_link = rest.starts_with("<mailto:") || rest.starts_with("<tel:");
  return is_link && at > 0 && text[at - 1] != ' ' && text[at - 1] != '\n' ? closed_by(">< \n") : 0;
}

Text without_residue(std::string_view text) {
  Text clean;
  clean.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    if (const size_t size = residue_at(text, at)) {
      at += size;
    } else {
      clean += text[at] == '\0' ? ' ' : text[at];  // which would end a C string
      ++at;
    }
  }
  // What stood on the two sides of a gap may compose.
  return clean.size() < text.size() ? normalise(clean) : clean;
}

}  // namespace

MailParts split_mail(std::string_view text, std::string_view sender, Doubt doubt) {
  const Text whole = without_residue(normalise_head(text, kMostMailBytes));
  const Wiped<mail::Line> lines =
      mail::with_headers_apart(mail::read_lines(mail::without_warning(whole), kMostMailLines));
  const mail::Quoting quoting = mail::split_quotes(lines, doubt);
  MailParts parts = mail::split_signature(quoting.own, normalise_head(sender, kLongestName), doubt);
  parts.quoted = mail::joined(quoting.quoted);
  return parts;
}

}  // namespace ec
