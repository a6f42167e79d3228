// Who may be offered what the writer has written.
//
// A text is for the people who have had it. It is for everybody once two people have had it on
// separate mails, since it is then no confidence between the writer and one circle.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "language/people/addressee.h"

namespace ec {

// Is told of the mails that a text has stood in, and says whether a draft may have that text.
class Audience {
 public:
  // They must outlive it, as must all that it is told of.
  explicit Audience(const Addressees& of_draft) : of_draft_(of_draft), has_had_(of_draft.size()) {}

  // One more mail, which may have been told of before. A mail with no addressee went to somebody
  // new, so it is known by where its list stands in memory. Returns allows().
  bool add(const Addressees& of_mail);
  bool allows() const { return allows_; }

 private:
  const Addressees& of_draft_;
  std::vector<bool> has_had_;               // by addressee of the draft
  std::vector<const Addressees*> circles_;  // of the mails so far, each once
  bool allows_ = false;
};

// Where the closing and the writer's name start, with the line breaks before them. They are for
// everybody. The text's size if it has none.
size_t sign_off_start(std::string_view body);

}  // namespace ec
