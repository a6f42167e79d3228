#include "c/fields.h"

#include "c/handles.h"
#include "query/limits.h"

namespace ec::c {
namespace {

ec_stats public_form(const Stats& stats) {
  return {.struct_size = sizeof(ec_stats),
          .calls = stats.calls,
          .passes = stats.passes,
          .look_ahead_passes = stats.look_ahead_passes,
          .tokens_computed = stats.tokens_computed,
          .head_calls = stats.head.calls,
          .head_rows = stats.head.rows,
          .head_bytes = stats.head.bytes,
          .head_fallbacks = stats.head.fallbacks,
          .shown = stats.shown,
          .accepted = stats.accepted,
          .accepted_chars = stats.accepted_chars,
          .rejected = stats.rejected,
          .superseded = stats.superseded,
          .deadlines_missed = stats.deadlines_missed,
          .drafted_tokens = stats.guesses.made,
          .drafted_used = stats.guesses.used,
          .head_seconds = static_cast<double>(stats.head.nanoseconds) / 1e9,
          .constraint_seconds = std::chrono::duration<double>(stats.constraint_time).count()};
}

}  // namespace

std::optional<std::pair<ContextFields, Sources>> context_of(const ec_context* context) {
  const ec_context given = read(context, "ec_context");
  if (given.field == EC_FIELD_SECRET) return std::nullopt;
  if (given.field != EC_FIELD_TEXT && given.field != EC_FIELD_PRIVATE) {
    refuse("field", "must be EC_FIELD_TEXT, EC_FIELD_PRIVATE or EC_FIELD_SECRET.");
  }
  if (given.only_phrases != 0 && given.phrases == nullptr) {
    refuse("only_phrases", "needs a phrase set. Pass one as phrases.");
  }
  return std::pair(ContextFields{view(given.subject, "subject"), view(given.previous, "previous"),
                                 view(given.to, "to"), view(given.sender, "sender")},
                   Sources{.uses_profile = given.field == EC_FIELD_TEXT,
                           .phrases = given.phrases != nullptr ? given.phrases->set : nullptr,
                           .only_phrases = given.only_phrases != 0});
}

Goal goal_of(int32_t style, Style usual, std::optional<double> threshold, size_t min_chars,
             size_t max_words) {
  // Written so that a NaN is refused.
  if (threshold && !(*threshold >= 0 && *threshold <= 1)) {
    refuse("threshold", "must be a number from 0 to 1.");
  }
  Goal goal{
      .threshold = threshold, .max_words = std::min(max_words, kLargestInput), .style = usual};
  if (min_chars > 0) goal.min_chars = std::min(min_chars, kLargestInput);
  if (style == EC_STYLE_CAUTIOUS || style == EC_STYLE_PHRASE) {
    goal.style = style == EC_STYLE_PHRASE ? Style::kPhrase : Style::kCautious;
  } else if (style != EC_STYLE_DEFAULT) {
    refuse("style", "must be EC_STYLE_DEFAULT, EC_STYLE_CAUTIOUS or EC_STYLE_PHRASE.");
  }
  return goal;
}

void write_stats(const Stats& stats, ec_stats* out) {
  const size_t size = declared_size(&required(out, "stats"), "ec_stats");
  ec_stats own = public_form(stats);
  own.struct_size = size;
  std::memcpy(static_cast<void*>(out), &own, std::min(size, sizeof own));
}

}  // namespace ec::c
