// The arguments and results that drafts and sessions share.
#pragma once

#include <optional>

#include "api/c/boundary.h"
#include "api/session/composer.h"

namespace ec::c {

std::pair<ContextFields, Sources> context_of(const ec_context* context);

template <class Field>
void set_context(Field& field, const ec_context* context) {
  const auto [fields, sources] = context_of(context);
  field.set_context(fields, sources);
}

Style style_of(int32_t style);

// Of ec_options or ec_session_options, in which zero stands for the default.
template <class Options>
Goal goal_of(const Options& given) {
  return suggestion_goal(style_of(given.style),
                         given.has_threshold != 0 ? std::optional(given.threshold) : std::nullopt,
                         given.min_chars > 0 ? std::optional(given.min_chars) : std::nullopt,
                         given.max_words);
}

void write_stats(const Stats& stats, ec_stats* out);

}  // namespace ec::c
