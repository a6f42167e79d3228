#include "judge/policy/guard.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "language/pii/pii.h"

namespace ec {

const Guard::Surroundings& Guard::surroundings() {
  if (surroundings_) return *surroundings_;
  const Text text = Text(typed_).append(after_);
  // A span that ends at the cursor may be half typed.
  const auto holds_cursor = [&](const PiiSpan& span) {
    return span.begin < typed_.size() && typed_.size() <= span.end;
  };
  Secrets secrets = context_;
  const bool is_in_span = std::ranges::any_of(secrets.add_visible(text), holds_cursor);
  surroundings_ = {std::move(secrets), fold_case(typed_), is_in_span};
  return *surroundings_;
}

size_t Guard::size_before_spans(std::string_view suggestion) {
  if (surroundings().is_in_span) return 0;
  const size_t from = typed_.size();
  for (const PiiSpan& span : find_pii(Text(typed_).append(suggestion).append(after_))) {
    if (span.end > from) return std::min(std::max(span.begin, from) - from, suggestion.size());
  }
  return suggestion.size();
}

bool Guard::retraces_span(std::string_view suggestion) {
  const Surroundings& around = surroundings();
  return around.secrets.are_leaked_by(around.folded_typed + fold_case(suggestion),
                                      around.folded_typed.size());
}

}  // namespace ec
