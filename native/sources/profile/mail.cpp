#include "sources/profile/mail.h"

#include <algorithm>

#include "language/pii/withheld.h"
#include "sources/profile/scrub.h"

namespace ec {

std::optional<Mail> scrub(const SentMail& sent) {
  Text body = scrub_body(sent.text, sent.subject, sent.previous);
  if (body.empty()) return std::nullopt;
  return Mail{scrub_recipients(sent.to), scrub_subject(sent.subject), std::move(body),
              addressees_of(sent.to)};
}

Text to_record(const Mail& mail) { return mail.to + '\n' + mail.subject + '\n' + mail.body; }

std::optional<Mail> from_record(std::string_view record) {
  const size_t first = record.find('\n'), second = record.find('\n', first + 1);
  // The indexes use control characters as marks.
  const auto is_control = [](char byte) {
    return static_cast<uint8_t>(byte) < 0x20 && byte != '\n';
  };
  if (second == record.npos || std::ranges::any_of(record, is_control)) return std::nullopt;
  return Mail{Text(record.substr(0, first)), Text(record.substr(first + 1, second - first - 1)),
              Text(record.substr(second + 1))};
}

std::shared_ptr<const Mail> screened(const std::shared_ptr<const Mail>& stored) {
  // Every version has blanked the detected spans.
  const Text &to = stored->to, &subject = stored->subject, &body = stored->body;
  const std::vector<Withheld> in_subject = find_withheld(subject, {});
  const std::vector<Withheld> in_body = find_withheld(body, {}, asks_for_secret(subject));
  if (in_subject.empty() && in_body.empty()) return stored;
  return make_wiped<Mail>(Mail{to, blanked(subject, in_subject), blanked(body, in_body)});
}

}  // namespace ec
