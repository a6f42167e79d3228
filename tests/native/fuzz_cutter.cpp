#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "fuzzing.h"
#include "language/mail/banners.h"
#include "language/mail/own_text.h"
#include "language/mail/parts.h"
#include "language/mail/pasted.h"
#include "language/people/people.h"
#include "language/people/recipients.h"

void ec::fuzz(std::string_view input) {
  const std::string_view sender = tail_of(input, 12);
  for (const Doubt doubt : {Doubt::kKeep, Doubt::kCut}) {
    const MailParts parts = split_mail(input, sender, doubt);
    for (const Text* part : {&parts.body, &parts.signature, &parts.quoted}) {
      require(normalise(*part) == *part && part->find('\0') == Text::npos);
    }
  }
  require(input.ends_with(without_banner(input)) && own_text_start(input) <= input.size());
  require(names_of(normalise(input)).find('@') == Text::npos);
  reply_context(input);
  read_people(normalise(input), normalise(sender), normalise(input));
  // No text under a delimiter can bring itself back into the body.
  require(split_mail(Text("Yes.\n\n-----Original Message-----\nOld\n\n").append(input)).body ==
          "Yes.");
}
