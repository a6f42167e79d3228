#include "judge/policy/guard.h"

#include <algorithm>

#include "base/text/normalise.h"
#include "language/pii/pii.h"

namespace ec {

const std::vector<PiiSpan>& Guard::spans() {
  if (!spans_) spans_ = find_pii(Text(typed_).append(after_));
  return *spans_;
}

bool Guard::is_in_span() {
  // A span that ends at the cursor may be half typed.
  const auto holds_cursor = [&](const PiiSpan& span) {
    return span.begin < typed_.size() && typed_.size() <= span.end;
  };
  return std::ranges::any_of(spans(), holds_cursor);
}

const Guard::Surroundings& Guard::surroundings() {
  if (surroundings_) return *surroundings_;
  Secrets secrets = context_;
  secrets.add_visible(Text(typed_).append(after_), spans());
  surroundings_ = {std::move(secrets), fold_case(typed_)};
  return *surroundings_;
}

size_t Guard::size_before_spans(std::string_view suggestion) {
  if (is_in_span()) return 0;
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
