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
           view(given.sender, "sender")},
          {.kind = given.field == EC_FIELD_TEXT ? FieldKind::kText : FieldKind::kPrivate,
           .phrases = given.phrases != nullptr ? given.phrases->set : nullptr,
           .only_phrases = given.only_phrases != 0}};
}

Style style_of(int32_t style, Style usual) {
  if (style == EC_STYLE_DEFAULT) return usual;
  if (style != EC_STYLE_CAUTIOUS && style != EC_STYLE_PHRASE) {
    refuse("style", "must be EC_STYLE_DEFAULT, EC_STYLE_CAUTIOUS or EC_STYLE_PHRASE.");
  }
  return style == EC_STYLE_PHRASE ? Style::kPhrase : Style::kCautious;
}

void write_stats(Stats stats, ec_stats* out) {
  stats.struct_size = declared_size(&required(out, "stats"), "ec_stats");
  std::memcpy(static_cast<void*>(out), &stats, std::min(stats.struct_size, sizeof stats));
}

}  // namespace ec::c
