// The arguments and results that drafts and sessions share.
#pragma once

#include <optional>

#include "c/boundary.h"
#include "session/composer.h"

namespace ec::c {

// None for a secret field.
std::optional<std::pair<ContextFields, Sources>> context_of(const ec_context* context);

template <class Field>
void set_context(Field& field, const ec_context* context) {
  if (const auto given = context_of(context)) {
    field.set_context(given->first, given->second);
  } else {
    field.make_secret();
  }
}

// Zero is the default of each, and `usual` the style that it stands for.
Goal goal_of(int32_t style, Style usual, std::optional<double> threshold, size_t min_chars,
             size_t max_words);

void write_stats(const Stats& stats, ec_stats* out);

}  // namespace ec::c
