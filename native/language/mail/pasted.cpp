#include "language/mail/pasted.h"

#include "base/text/normalise.h"
#include "language/mail/banners.h"
#include "language/mail/fields.h"
#include "language/mail/parts.h"
#include "language/people/recipients.h"

namespace ec {
namespace {

void read_pasted_header(mail::Lines header, ReplyContext& reply) {
  bool has_recipients = false;
  for (size_t at = 0; at < header.size(); ++at) {
    const auto field = mail::read_field(header.subspan(at));
    if (!field || field->text.empty()) continue;
    if (field->label == mail::Label::kSender && reply.to.empty()) {
      reply.to = field->text;
    } else if (field->label == mail::Label::kSubject && reply.subject.empty()) {
      reply.subject = Text(field->value == mail::Value::kReply ? "" : "Re: ") + field->text;
    } else if (field->label == mail::Label::kUnknown && field->is_party() &&
               !mail::has(field->name, "-") && !has_recipients) {
      // No list has the labels for "To". Of the others that name people, as "Reply-To" does, those
      // that stand before it have a hyphen.
      has_recipients = true;
      if (mailboxes_in(field->text).size() == 1) reply.sender = field->text;
    }
  }
}

}  // namespace

ReplyContext reply_context(std::string_view pasted) {
  const Text whole = normalise_head(pasted, kMostMailBytes);
  const std::string_view headed = mail::without_warning(whole), own = without_banner(whole);
  ReplyContext reply;
  read_pasted_header(mail::read_lines(headed.substr(0, headed.size() - own.size()), kMostMailLines),
                     reply);
  const Text name = name_of(reply.to);
  const MailParts parts = split_mail(own, name);
  reply.previous = parts.body.empty() ? split_mail(parts.quoted).body : parts.body;
  return reply;
}

}  // namespace ec
