#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "fuzzing.h"
#include "language/mail/parts.h"

void ec::fuzz(std::string_view input) {
  const std::string_view sender = tail_of(input, 12);
  for (const Doubt doubt : {Doubt::kKeep, Doubt::kCut}) {
    const MailParts parts = split_mail(input, sender, doubt);
    for (const Text* part : {&parts.body, &parts.signature, &parts.quoted}) {
      require(normalise(*part) == *part && part->find('\0') == Text::npos);
    }
  }
  // No text under a delimiter can bring itself back into the body.
  require(split_mail(Text("Yes.\n\n-----Original Message-----\nOld\n\n").append(input)).body ==
          "Yes.");
}
