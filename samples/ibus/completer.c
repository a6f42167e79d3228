#include "completer.h"

enum { kCandidates = 3 };

static GSourceFunc listener;
static GThread* loader;
static GThreadPool* wiper;
static ec_composer* composer; /* set once, by the loader */
static ec_session* session;
static gboolean autocorrects;

static gpointer load(G_GNUC_UNUSED gpointer unused) {
  ec_composer* opened = NULL;
  /* With no bundle named, it is the one beside the library. Without one, keys still pass. */
  if (ec_composer_open(NULL, &opened) != EC_OK) g_warning("%s", ec_last_error());
  g_atomic_pointer_set(&composer, opened);
  g_idle_add(listener, NULL);
  return NULL;
}

static void wipe(gpointer ended, G_GNUC_UNUSED gpointer unused) { ec_session_free(ended); }

static void wake_main_loop(G_GNUC_UNUSED void* user, G_GNUC_UNUSED const ec_view* view) {
  g_idle_add(listener, NULL);
}

void completer_start(GSourceFunc on_change) {
  listener = on_change;
  wiper = g_thread_pool_new(wipe, NULL, 1, TRUE, NULL);
  loader = g_thread_new("loader", load, NULL);
}

void completer_stop(void) {
  completer_wipe();
  g_thread_join(loader);
  g_thread_pool_free(wiper, FALSE, TRUE);
  ec_composer_free(composer);
}

void completer_autocorrect(gboolean is_on) {
  if (is_on != autocorrects) completer_wipe();
  autocorrects = is_on;
}

ec_session* completer_session(void) {
  if (session == NULL) {
    EC_INIT(ec_session_options, options);
    options.on_change = wake_main_loop;
    options.candidates = kCandidates;
    options.correct = options.correct_inside = 1;
    options.no_autocorrect = !autocorrects;
    ec_session_open(g_atomic_pointer_get(&composer), NULL, &options, &session);
  }
  return session;
}

void completer_wipe(void) {
  if (session != NULL) g_thread_pool_push(wiper, g_steal_pointer(&session), NULL);
}
