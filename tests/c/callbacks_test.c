/* Requests, and what their callbacks may do. */
#include <semaphore.h>

#include "checks.h"

enum { kRequests = 40, kRounds = 5 };

typedef struct {
  Opened tiny;
  sem_t may_start, is_done;
  int calls;
} Scene;

static void count(void* user, ec_status status, ec_suggestion* found) {
  OK(status);
  ++*(int*)user;
  ec_suggestion_free(found);
}

static void each_request_is_answered_once(void) {
  const Opened tiny = open_tiny();
  int calls[kRequests] = {0};
  for (size_t i = 0; i < kRequests; ++i) {
    const ec_text typed = {TYPED.data, i % TYPED.size};
    OK(i % 2 ? ec_draft_request(tiny.draft, typed, NULL, count, &calls[i])
             : ec_draft_request_candidates(tiny.draft, typed, 3, NULL, count, &calls[i]));
  }
  free_tiny(tiny);
  for (size_t i = 0; i < kRequests; ++i) CHECK(calls[i] == 1);
}

static void ask_again(void* user, ec_status status, ec_suggestion* found) {
  Scene* scene = user;
  const ec_options options = open_gate();
  ec_suggestion* again;
  OK(status);
  OK(ec_draft_suggest(scene->tiny.draft, TYPED, &options, &again));
  CHECK(found != NULL && same(found->text, again->text));
  ec_suggestion_free(found), ec_suggestion_free(again);
  sem_post(&scene->is_done);
}

static void close_all(void* user, ec_status status, ec_suggestion* found) {
  Scene* scene = user;
  count(&scene->calls, status, found);
  ec_draft_close(scene->tiny.draft);
  ec_composer_close(scene->tiny.composer);
  sem_post(&scene->is_done);
}

static void free_all(void* user, ec_status status, ec_suggestion* found) {
  Scene* scene = user;
  count(&scene->calls, status, found);
  free_tiny(scene->tiny);
  sem_post(&scene->is_done);
}

static void free_all_later(void* user, ec_status status, ec_suggestion* found) {
  sem_wait(&((Scene*)user)->may_start);
  free_all(user, status, found);
}

static void announce(void* user, ec_status status, ec_suggestion* found) {
  Scene* scene = user;
  count(&scene->calls, status, found);
  sem_post(&scene->is_done);
}

static void begin(Scene* scene, ec_callback callback) {
  const ec_options options = open_gate();
  scene->tiny = open_tiny();
  scene->calls = 0;
  OK(ec_draft_request(scene->tiny.draft, TYPED, &options, callback, scene));
}

static void callbacks_may_make_any_call(Scene* scene) {
  begin(scene, ask_again);
  sem_wait(&scene->is_done);
  free_tiny(scene->tiny);

  /* The host closes it at the same moment. */
  begin(scene, close_all);
  free_tiny(scene->tiny);
  CHECK(sem_trywait(&scene->is_done) == 0 && scene->calls == 1);

  /* Perhaps before the request has returned. */
  begin(scene, free_all);
  sem_wait(&scene->is_done);

  /* Another request is still answered, after every handle is gone. */
  begin(scene, free_all_later);
  OK(ec_draft_request(scene->tiny.draft, TYPED, NULL, announce, scene));
  sem_post(&scene->may_start);
  sem_wait(&scene->is_done), sem_wait(&scene->is_done);
  CHECK(scene->calls == 2);
}

static void ignore(void* user, ec_status status, ec_suggestion* found) {
  (void)user, (void)status;
  ec_suggestion_free(found);
}

/* Left open on purpose, and visible, so that it is not reported as a leak. */
Opened busy_at_exit;

int main(void) {
  static Scene scene;
  sem_init(&scene.may_start, 0, 0), sem_init(&scene.is_done, 0, 0);
  for (int round = 0; round < kRounds; ++round) {
    each_request_is_answered_once();
    callbacks_may_make_any_call(&scene);
  }
  busy_at_exit = open_tiny();
  OK(ec_draft_request_candidates(busy_at_exit.draft, TYPED, 12, NULL, ignore, NULL));
  return 0;
}
