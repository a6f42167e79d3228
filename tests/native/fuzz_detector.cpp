#include "base/text/normalise.h"
#include "base/text/utf8.h"
#include "fuzzing.h"
#include "judge/policy/guard.h"
#include "language/pii/pii.h"

void ec::fuzz(std::string_view input) {
  size_t last_end = 0;
  for (const PiiSpan& span : find_pii(input)) {
    require(last_end <= span.begin && span.begin < span.end && span.end <= input.size());
    last_end = span.end;
  }

  const Text text = normalise(input);
  const auto is_border = [&](size_t at) { return at == text.size() || !is_continuation(text[at]); };
  Secrets secrets;
  const std::vector<PiiSpan> visible = find_pii(text);
  secrets.add_visible(text, visible);
  for (const PiiSpan& span : visible) require(is_border(span.begin) && is_border(span.end));
  secrets.add_hidden(text);

  static const BlockList blocked({}, {});
  const People people = read_people("Dick He", head_of(text, 24), {});
  const std::string_view typed = head_of(text, text.size() / 2);
  const std::string_view suggestion = head_of(std::string_view(text).substr(typed.size()), 12);
  Guard guard(blocked, secrets, people, typed,
              std::string_view(text).substr(typed.size() + suggestion.size()));
  require(guard.size_before_spans(suggestion) <= suggestion.size());
  guard.retraces_span(suggestion);
  guard.judge_words(suggestion);
}
