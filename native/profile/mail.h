#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "base/wiped.h"
#include "text/words.h"

namespace ec {

// One learned mail, scrubbed. What it answered is somebody else's text, and is never kept.
struct Mail {
  Text to;
  Text subject;
  Text body;
  auto operator<=>(const Mail&) const = default;
};

using Mails = std::vector<std::shared_ptr<const Mail>>;  // oldest first

// As the host gave it, in any spelling.
struct SentMail {
  std::string_view text;
  std::string_view subject;
  std::string_view previous;
  std::string_view to;
};

// None if it holds no word of the writer's.
std::optional<Mail> scrub(const SentMail& sent);

Text to_record(const Mail& mail);
std::optional<Mail> from_record(std::string_view record);

// Removes a name, a passage or a whole mail from learned mail, whatever its case and punctuation.
class Eraser {
 public:
  explicit Eraser(std::string_view text);

  // None if nothing is left of the body.
  std::optional<Mail> apply(Mail mail) const;

 private:
  bool is_all_of(std::string_view body) const;
  Text without_matches(std::string_view text) const;

  Wiped<Wiped<Text>> spellings_;  // the folded words, as given and as they would be stored
  Wiped<Text> lines_;             // as they would be stored, sorted
};

}  // namespace ec
