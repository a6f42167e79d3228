// The rule or title, and the From/Sent/To/Subject lines, that a client puts above an old mail.
#pragma once

#include <cstddef>
#include <optional>

#include "base/wiped.h"
#include "language/mail/fields.h"
#include "language/mail/header_shapes.h"
#include "language/mail/lines.h"
#include "language/mail/parts.h"

namespace ec::mail {

// Breaks each line on which a whole header, with its title, follows the sender's last words.
Wiped<Line> with_headers_apart(Lines lines);

class HeaderBlocks {
 public:
  // The lines must outlive it.
  HeaderBlocks(Lines lines, Doubt doubt);

  // How many lines introduce an old mail at line `start`; 0 if none begins there.
  size_t size_at(size_t start) const;

 private:
  Block block_at(size_t start, Above above) const;
  // The end of the header that starts at or just below `start`, or 0.
  size_t end_below(size_t start, Above above) const;
  size_t end_of_bare_header(size_t start) const;
  size_t end_of_stamped_header(size_t start) const;

  Lines lines_;
  Doubt doubt_;
  Wiped<std::optional<Field>> fields_;  // by line
};

}  // namespace ec::mail
