/* The SDK, for a main loop that must never wait. Every call here returns at once; one thread does
 * the work in order, and answers come back on the main loop. */
#ifndef COMPLETER_H
#define COMPLETER_H

#include <edge_compose.h>
#include <glib.h>

typedef enum { ANSWER_INLINE, ANSWER_CANDIDATES } AnswerKind;

/* `found` is the listener's to free, and may be NULL. */
typedef void (*Listener)(gpointer user, AnswerKind kind, ec_suggestion* found);

void completer_start(void);
void completer_stop(void);

/* The listener gets the inline suggestion, then the candidates, unless a newer call comes first. */
void completer_ask(const char* before, const char* after, Listener listener, gpointer user);
/* No more answers come for what was asked. */
void completer_cancel(void);
/* The same, and the text is wiped from the cache. */
void completer_wipe(void);
/* It takes the suggestion over. */
void completer_reject(ec_suggestion* suggestion);

#endif
