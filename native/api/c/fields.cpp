#include "api/c/fields.h"

#include "api/c/handles.h"

namespace ec::c {

std::pair<ContextFields, Sources> context_of(const ec_context* context) {
  const ec_context given = read(context, "ec_context");
  if (given.field == EC_FIELD_SECRET) return {{}, {.kind = FieldKind::kSecret}};
  if (given.field != EC_FIELD_TEXT && given.field != EC_FIELD_PRIVATE) {
    refuse("field", "must be EC_FIELD_TEXT, EC_FIELD_PRIVATE or EC_FIELD_SECRET.");
  }
  return {{view(given.subject, "subject"), view(given.previous, "previous"), view(given.to, "to"),
           view(given.sender, "sender"), view(given.language, "language")},
          {.kind = given.field == EC_FIELD_TEXT ? FieldKind::kText : FieldKind::kPrivate,
           .phrases = given.phrases != nullptr ? given.phrases->set : nullptr,
           .only_phrases = given.only_phrases != 0}};
}

Style style_of(int32_t style) {
  if (style != EC_STYLE_CAUTIOUS && style != EC_STYLE_PHRASE) {
    refuse("style", "must be EC_STYLE_PHRASE or EC_STYLE_CAUTIOUS.");
  }
  return style == EC_STYLE_PHRASE ? Style::kPhrase : Style::kCautious;
}

void write_stats(const Stats& stats, ec_stats* out) {
  const ec_stats all{.struct_size = declared_size(&required(out, "stats"), "ec_stats"),
                     .calls = stats.calls,
                     .passes = stats.passes,
                     .look_ahead_passes = stats.look_ahead_passes,
                     .tokens_computed = stats.tokens_computed,
                     .head_calls = stats.head_calls,
                     .head_rows = stats.head_rows,
                     .head_bytes = stats.head_bytes,
                     .head_fallbacks = stats.head_fallbacks,
                     .shown = stats.shown,
                     .accepted = stats.accepted,
                     .accepted_chars = stats.accepted_chars,
                     .rejected = stats.rejected,
                     .superseded = stats.superseded,
                     .deadlines_missed = stats.deadlines_missed,
                     .drafted_tokens = stats.drafted_tokens,
                     .drafted_used = stats.drafted_used,
                     .head_seconds = stats.head_seconds,
                     .constraint_seconds = stats.constraint_seconds,
                     .is_settled = stats.is_settled ? 1U : 0U};
  std::memcpy(static_cast<void*>(out), &all, std::min(all.struct_size, sizeof all));
}

}  // namespace ec::c
