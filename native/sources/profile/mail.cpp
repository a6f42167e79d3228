#include "sources/profile/mail.h"

#include <algorithm>
#include <iterator>

#include "base/bytes.h"
#include "language/pii/withheld.h"
#include "sources/profile/scrub.h"

namespace ec {

std::optional<Mail> scrub(const SentMail& sent) {
  Scrubbed text = scrub_sent(sent.text, sent.subject, sent.previous);
  if (text.body.empty()) return std::nullopt;
  Mail mail{scrub_recipients(sent.to), std::move(text.subject), std::move(text.body),
            addressees_of(sent.to)};
  mail.origin = text.origin;
  mail.id = hash_bytes(Text(bytes_of(mail.origin)).append(bytes_of_all(mail.addressees)));
  return mail;
}

std::optional<Mail> scrubbed_again(const Mail& stored) {
  Mail mail = stored;
  mail.to = scrub_stored_names(stored.to);
  mail.subject = scrub_subject(stored.subject, Stage::kStored);
  mail.body = scrub_stored_body(stored.body, stored.subject);
  if (mail.body.empty()) return std::nullopt;
  if (mail.origin != 0 && !has_same_text(mail, stored)) {
    mail.origin = hash_of_text(mail);
    mail.is_old = true;
  }
  return mail;
}

uint64_t hash_of_text(const Mail& mail) {
  return hash_bytes(mail.to + '\n' + mail.subject + '\n' + mail.body);
}

bool has_same_text(const Mail& one, const Mail& other) {
  return one.body == other.body && one.subject == other.subject && one.to == other.to;
}

bool has_blank(const Mail& mail) {
  const auto has = [](const Text& text) { return text.find(kBlank) != Text::npos; };
  return has(mail.to) || has(mail.subject) || has(mail.body);
}

bool can_be_indexed(std::string_view text) {
  // Written so that it is vectorised: every mail passes it on opening.
  unsigned controls = 0;
  for (const char byte : text) {
    controls |= static_cast<unsigned>(static_cast<uint8_t>(byte) < 0x20) &
                static_cast<unsigned>(byte != '\n');
  }
  return controls == 0;
}

uint64_t room_for(const Mail& mail) {
  constexpr uint64_t kFraming = 14;
  return kFraming + mail.to.size() + mail.subject.size() + mail.body.size() +
         bytes_of_all(mail.addressees).size();
}

size_t keep_newest(Mails& mails, uint64_t room) {
  auto first = mails.end();
  for (uint64_t size = 0; first != mails.begin(); --first) {
    size += room_for(**std::prev(first));
    if (size > room) break;
  }
  const auto count = static_cast<size_t>(first - mails.begin());
  mails.erase(mails.begin(), first);
  return count;
}

}  // namespace ec
