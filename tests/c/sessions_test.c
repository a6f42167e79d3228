/* Sessions, which the first header lacks. */
#include <math.h>
#include <semaphore.h>

#include "checks.h"

typedef struct {
  ec_composer* composer;
  ec_session* session;
  sem_t has_settled;
  int calls;
  int frees_itself;
} Scene;

static void on_change(void* user, const ec_view* view) {
  Scene* scene = user;
  ++scene->calls;
  if (view->pending || view->ghost == NULL) return;
  if (scene->frees_itself) ec_session_free(scene->session);
  sem_post(&scene->has_settled);
}

static void open_scene(Scene* scene) {
  const ec_composer_options settings = tiny_options();
  OK(ec_composer_open(&settings, &scene->composer));
  sem_init(&scene->has_settled, 0, 0);
  EC_INIT(ec_context, context);
  context.sender = ec_string("Sam Reed");
  EC_INIT(ec_session_options, options);
  options.on_change = on_change, options.user = scene;
  options.has_threshold = 1, options.min_chars = 2, options.candidates = 2;
  OK(ec_session_open(scene->composer, &context, &options, &scene->session));
}

static void it_shows_shrinks_and_takes(void) {
  Scene scene = {0};
  open_scene(&scene);
  ec_view *view, *shrunk;
  ec_edit* edit;
  OK(ec_session_edit(scene.session, TYPED, ec_string(NULL)));
  OK(ec_session_wait(scene.session, -1, &view));
  const ec_suggestion* ghost = view->ghost;
  CHECK(!view->pending && ghost != NULL && view->candidates->next != NULL);
  CHECK(ghost->sure > 0 && ghost->confidences[ghost->word_count - 1] == ghost->confidence);

  OK(ec_session_pick(scene.session, 1, &edit));
  CHECK(same(edit->text, view->candidates->next->text));
  ec_edit_free(edit);
  OK(ec_session_take(scene.session, 0, &edit));
  CHECK(edit->replaces == 0 && strcmp(edit->text.data, ghost->text.data) == 0);
  ec_edit_free(edit);

  char along[64];
  CHECK((unsigned char)ghost->text.data[0] < 0x80);
  snprintf(along, sizeof along, "%s%c", TYPED.data, ghost->text.data[0]);
  OK(ec_session_edit(scene.session, ec_string(along), ec_string(NULL)));
  OK(ec_session_view(scene.session, &shrunk));
  CHECK(strncmp(shrunk->ghost->text.data, ghost->text.data + 1, ghost->text.size - 1) == 0);

  OK(ec_session_dismiss(scene.session));
  OK(ec_session_take(scene.session, 1, &edit));
  EC_INIT(ec_stats, stats);
  OK(ec_session_stats(scene.session, &stats));
  CHECK(edit == NULL && stats.accepted == 2 && stats.rejected == 1);
  ec_view_free(view), ec_view_free(shrunk);
  ec_composer_free(scene.composer);
  CHECK(ec_session_pause(scene.session) == EC_ERROR_STATE);
  ec_session_free(scene.session);
}

static void no_callback_follows_close(void) {
  Scene scene = {0};
  open_scene(&scene);
  for (size_t size = 0; size < TYPED.size; ++size) {
    OK(ec_session_edit(scene.session, (ec_text){TYPED.data, size}, ec_string(NULL)));
  }
  ec_session_free(scene.session);
  const int calls = scene.calls;
  ec_composer_free(scene.composer);
  CHECK(scene.calls == calls);
}

static void a_callback_may_free_its_session(void) {
  Scene scene = {0};
  scene.frees_itself = 1;
  open_scene(&scene);
  OK(ec_session_edit(scene.session, TYPED, ec_string(NULL)));
  sem_wait(&scene.has_settled);
  ec_composer_free(scene.composer);
}

static void presses(ec_session* session, const char* before, const char* key, const char* replaced,
                    const char* text) {
  const ec_touch touch = {12, 20};
  ec_edit* edit;
  OK(ec_session_edit(session, ec_string(before), ec_string(NULL)));
  OK(ec_session_press(session, ec_string(key), *key == 'q' ? &touch : NULL, &edit));
  CHECK(same(edit->replaced, ec_string(replaced)) && edit->replaces == strlen(replaced));
  CHECK(strcmp(edit->text.data, text) == 0);
  CHECK(edit->replaces_after == 0 && *edit->replaced_after.data == '\0');
  ec_edit_free(edit);
}

static void keys_write_and_delete(void) {
  const ec_key keys[] = {{{"q", 1}, 15, 20, 30, 40}, {{"w", 1}, 45, 20, 30, 40}};
  ec_composer_options settings = tiny_options();
  settings.keys = keys, settings.key_count = 2;
  ec_composer* composer;
  ec_session* session;
  OK(ec_composer_open(&settings, &composer));
  OK(ec_session_open(composer, NULL, NULL, &session));
  presses(session, "A ", "q", "", "q");
  OK(ec_composer_set_keyboard(composer, ec_string("azertyuiop/qsdfghjklm/wxcvbn")));
  presses(session, "A caf", "\xc3\xa9", "", "\xc3\xa9");
  OK(ec_composer_set_keys(composer, keys, 2));
  presses(session, "A cafe\xcc\x81", "\b", "e\xcc\x81", "");
  presses(session, "", "\b", "", "");
  ec_composer_close(composer);
  ec_edit* edit;
  CHECK(ec_session_press(session, ec_string("a"), NULL, &edit) == EC_ERROR_STATE && edit == NULL);
  CHECK(ec_composer_set_keys(composer, keys, 2) == EC_ERROR_STATE);
  ec_session_free(session), ec_composer_free(composer);
}

static void misuse_is_refused(void) {
  const Opened tiny = open_tiny();
  ec_session* session;
  ec_view* view;
  EC_INIT(ec_session_options, options);
  options.style = 9;
  REFUSED(ec_session_open(tiny.composer, NULL, &options, &session));
  REFUSED(ec_session_open(NULL, NULL, NULL, &session));
  REFUSED(ec_session_view(NULL, &view));
  CHECK(session == NULL && view == NULL);
  OK(ec_session_open(tiny.composer, NULL, NULL, &session));
  REFUSED(ec_session_edit(session, ((ec_text){NULL, 1}), ec_string(NULL)));
  REFUSED(ec_session_take(session, 0, NULL));
  const ec_touch nowhere = {NAN, 0};
  ec_edit* edit;
  REFUSED(ec_session_press(NULL, ec_string("a"), NULL, &edit));
  REFUSED(ec_session_press(session, ec_string("a"), NULL, NULL));
  REFUSED(ec_session_press(session, ec_string("a"), &nowhere, &edit));
  REFUSED(ec_session_press(session, ec_string(NULL), NULL, &edit));
  REFUSED(ec_session_press(session, ec_string("ab"), NULL, &edit));
  REFUSED(ec_session_press(session, ec_string("\xc3"), NULL, &edit));
  REFUSED(ec_session_press(session, ((ec_text){NULL, 1}), NULL, &edit));
  CHECK(edit == NULL);
  REFUSED(ec_session_correct(session, NULL));
  REFUSED(ec_session_undo(session, NULL));
  ec_session_free(session), ec_session_free(NULL), ec_view_free(NULL), ec_edit_free(NULL);
  free_tiny(tiny);
}

int main(void) {
  it_shows_shrinks_and_takes();
  no_callback_follows_close();
  a_callback_may_free_its_session();
  keys_write_and_delete();
  misuse_is_refused();
  return 0;
}
