#ifndef ENGINE_H
#define ENGINE_H

#include <ibus.h>

GType compose_engine_get_type(void);

/* Lets keys correct words, in the fields that allow it. */
void compose_engine_allow_corrections(void);

/* Draws the session's view in the field that is being typed in. */
gboolean compose_engine_redraw(gpointer unused);

#endif
