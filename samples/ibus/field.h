/* What the engine knows of the text around the cursor: what the application told it, and the keys
 * since. Many applications tell nothing. */
#ifndef FIELD_H
#define FIELD_H

#include <glib.h>

typedef struct {
  GString* before;
  GString* after;
  gboolean is_known; /* otherwise the cursor may stand inside a word that was never seen */
} Field;

void field_init(Field* field);
void field_clear(Field* field);

/* The cursor has moved, or the text has changed, in some unknown way. */
void field_lose(Field* field);
/* `cursor` counts characters. Returns whether that differs from what was known. */
gboolean field_tell(Field* field, const char* text, guint cursor);
void field_insert(Field* field, const char* text);
void field_backspace(Field* field);

#endif
