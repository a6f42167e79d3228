#include "completer.h"

enum { kCandidates = 3, kMinChars = 4 };

typedef struct Job {
  void (*run)(struct Job*);
  gint turn;
  char* before;
  char* after;
  Listener listener;
  gpointer user;
  AnswerKind kind;
  ec_suggestion* suggestion;
} Job;

static GThreadPool* helper;
static gint turn; /* a job of an earlier turn is out of date */
/* The helper's alone. Only one field has the focus, so one draft serves them all. */
static ec_composer* composer;
static ec_draft* draft;

static gboolean is_current(const Job* job) { return job->turn == g_atomic_int_get(&turn); }

static void free_text(char* text) {
  for (volatile char* at = text; at != NULL && *at != '\0'; ++at) *at = '\0';
  g_free(text);
}

static void finish(Job* job) {
  free_text(job->before);
  free_text(job->after);
  ec_suggestion_free(job->suggestion);
  g_free(job);
}

static void queue(Job job) { g_thread_pool_push(helper, g_memdup2(&job, sizeof job), NULL); }

static void run_job(gpointer job, G_GNUC_UNUSED gpointer unused) { ((Job*)job)->run(job); }

static void load(Job* job) {
  /* With no bundle named, it is the one beside the library. Without one, keys still pass. */
  if (ec_composer_open(NULL, &composer) != EC_OK) g_warning("%s", ec_last_error());
  finish(job);
}

static gboolean deliver(gpointer data) {
  Job* job = data;
  if (is_current(job)) job->listener(job->user, job->kind, g_steal_pointer(&job->suggestion));
  if (is_current(job) && job->kind == ANSWER_INLINE) {
    job->kind = ANSWER_CANDIDATES;
    g_thread_pool_push(helper, job, NULL);
  } else {
    finish(job);
  }
  return G_SOURCE_REMOVE;
}

static void on_answer(void* job, G_GNUC_UNUSED ec_status status, ec_suggestion* found) {
  ((Job*)job)->suggestion = found;
  g_idle_add(deliver, job);
}

static void ask(Job* job) {
  if (composer != NULL && draft == NULL) ec_draft_open(composer, NULL, &draft);
  EC_INIT(ec_options, options);
  options.after = ec_string(job->after);
  options.min_chars = kMinChars;
  const ec_text text = ec_string(job->before);
  ec_status status = EC_ERROR_STATE;
  if (is_current(job)) {
    status = job->kind == ANSWER_INLINE
                 ? ec_draft_request(draft, text, &options, on_answer, job)
                 : ec_draft_request_candidates(draft, text, kCandidates, &options, on_answer, job);
  }
  if (status != EC_OK) finish(job);
}

static void wipe(Job* job) {
  ec_draft_free(g_steal_pointer(&draft));
  finish(job);
}

static void reject(Job* job) {
  ec_draft_reject(draft, job->suggestion);
  finish(job);
}

void completer_start(void) {
  helper = g_thread_pool_new(run_job, NULL, 1, TRUE, NULL);
  queue((Job){.run = load});
}

void completer_stop(void) {
  completer_wipe();
  g_thread_pool_free(helper, FALSE, TRUE);
  ec_composer_free(composer);
}

void completer_ask(const char* before, const char* after, Listener listener, gpointer user) {
  queue((Job){.run = ask,
              .turn = g_atomic_int_add(&turn, 1) + 1,
              .before = g_strdup(before),
              .after = g_strdup(after),
              .listener = listener,
              .user = user,
              .kind = ANSWER_INLINE});
}

void completer_cancel(void) { g_atomic_int_inc(&turn); }

void completer_wipe(void) {
  completer_cancel();
  queue((Job){.run = wipe});
}

void completer_reject(ec_suggestion* suggestion) {
  queue((Job){.run = reject, .suggestion = suggestion});
}
