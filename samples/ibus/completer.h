/* The SDK, for a main loop that must never wait. Loading and wiping take time, so a helper thread
 * does them. Call these on the main loop. */
#ifndef COMPLETER_H
#define COMPLETER_H

#include <edge_compose.h>
#include <glib.h>

/* `on_change` runs on the main loop once the model is loaded, and after the view has changed. */
void completer_start(GSourceFunc on_change);
void completer_stop(void);

/* Only one field has the focus, so one session serves them all. It is NULL while there is no
 * model; the SDK's calls then fail, and give nothing to show. */
ec_session* completer_session(void);
/* Whether keys may correct words. A change ends the session. */
void completer_autocorrect(gboolean is_on);
/* Ends the session, and wipes its text from the cache. */
void completer_wipe(void);

#endif
