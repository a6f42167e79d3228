/* A host with no ONNX Runtime and no threads, whose bundle is one file. */
#include "checks.h"
#include "system.h"

#define ONE_FILE EC_FIXTURES "/format2.bundle"

static ec_composer_options plain_options(void) {
  EC_INIT(ec_composer_options, options);
  options.no_threads = 1;
  return options;
}

static Opened open_with(ec_composer_options options) {
  Opened opened;
  OK(ec_composer_open(&options, &opened.composer));
  OK(ec_draft_open(opened.composer, NULL, &opened.draft));
  return opened;
}

static Opened open_by_path(void) {
  ec_composer_options options = plain_options();
  options.bundle = ec_string(ONE_FILE);
  return open_with(options);
}

/* It frees `opened`. */
static ec_suggestion* answer_of(Opened opened) {
  const ec_options options = open_gate();
  ec_suggestion* found;
  OK(ec_draft_suggest(opened.draft, TYPED, &options, &found));
  CHECK(found != NULL);
  free_tiny(opened);
  return found;
}

static void check_same_answer(const ec_suggestion* expected, ec_composer_options options) {
  ec_suggestion* found = answer_of(open_with(options));
  CHECK(same(found->text, expected->text) && found->confidence == expected->confidence);
  ec_suggestion_free(found);
}

static void it_opens_from_a_path_from_memory_and_from_inside_a_file(void) {
  enum { kRoom = 1 << 20, kLead = 4100 };
  char* bytes = calloc(kLead + kRoom, 1);
  FILE *file = fopen(ONE_FILE, "rb"), *archive = tmpfile();
  CHECK(bytes != NULL && file != NULL && archive != NULL);
  const size_t size = fread(bytes + kLead, 1, kRoom, file);
  CHECK(fwrite(bytes, 1, kLead + size, archive) == kLead + size && fflush(archive) == 0);
  ec_suggestion* expected = answer_of(open_by_path());
  ec_composer* refused;

  ec_composer_options options = plain_options();
  options.bundle_size = size, options.bundle_descriptor = descriptor_of(archive);
  options.bundle_offset = kLead;
  check_same_answer(expected, options);
  options.bundle_offset = kLead + 4;
  CHECK(ec_composer_open(&options, &refused) == EC_ERROR_BUNDLE);
  options.bundle_offset = kLead, options.bundle_descriptor = -1;
  CHECK(ec_composer_open(&options, &refused) == EC_ERROR_BUNDLE);

  options.bundle_data = bytes + kLead;
  check_same_answer(expected, options);
  for (options.bundle_size = size - 1; options.bundle_size > 0; options.bundle_size /= 2) {
    CHECK(ec_composer_open(&options, &refused) == EC_ERROR_BUNDLE);
  }
  options.bundle_size = size, options.bundle_data = memmove(bytes + 1, bytes + kLead, size);
  CHECK(ec_composer_open(&options, &refused) == EC_ERROR_BUNDLE);
  CHECK(strstr(ec_last_error(), "multiple of 4"));

  ec_suggestion_free(expected), free(bytes), fclose(file), fclose(archive);
}

static void step_until_idle(ec_composer* composer) {
  for (double wait_ms = 0; wait_ms >= 0;) OK(ec_composer_step(composer, &wait_ms));
}

static void keep(void* user, ec_status status, ec_suggestion* found) {
  OK(status);
  *(ec_suggestion**)user = found;
}

static void count_call(void* user, ec_status status, ec_suggestion* found) {
  OK(status);
  ++*(int*)user;
  ec_suggestion_free(found);
}

static void count_ghosts(void* user, const ec_view* view) { *(int*)user += view->ghost != NULL; }

static void steps_do_the_work_and_make_the_callbacks(void) {
  const int threads = count_threads();
  const Opened tiny = open_by_path();
  const ec_options options = open_gate();
  ec_suggestion *found = NULL, *expected = answer_of(open_by_path());
  OK(ec_draft_request(tiny.draft, TYPED, &options, keep, (void*)&found));
  CHECK(found == NULL);
  step_until_idle(tiny.composer);
  CHECK(found != NULL && same(found->text, expected->text));

  int ghosts = 0, calls = 0;
  ec_session* session;
  EC_INIT(ec_session_options, settings);
  settings.on_change = count_ghosts, settings.user = &ghosts;
  settings.has_threshold = 1, settings.min_chars = 1;
  OK(ec_session_open(tiny.composer, NULL, &settings, &session));
  OK(ec_session_edit(session, TYPED, ec_string(NULL)));
  step_until_idle(tiny.composer);
  CHECK(ghosts > 0 && count_threads() == threads);

  OK(ec_draft_request(tiny.draft, TYPED, &options, count_call, &calls));
  free_tiny(tiny);
  CHECK(calls == 1);
  ec_session_free(session), ec_suggestion_free(found), ec_suggestion_free(expected);
}

static void free_everything(void* user, ec_status status, ec_suggestion* found) {
  OK(status);
  ec_suggestion_free(found);
  free_tiny(*(Opened*)user);
  ((Opened*)user)->composer = NULL;
}

static void a_callback_may_free_the_composer_that_is_stepping(void) {
  Opened tiny = open_by_path();
  OK(ec_draft_request(tiny.draft, TYPED, NULL, free_everything, &tiny));
  for (double wait_ms; tiny.composer != NULL;) OK(ec_composer_step(tiny.composer, &wait_ms));
}

static void helper_threads_give_the_same_bits(void) {
  ec_suggestion* expected = answer_of(open_by_path());
  EC_INIT(ec_composer_options, options);
  options.bundle = ec_string(ONE_FILE), options.threads = 3;
  check_same_answer(expected, options);
  ec_suggestion_free(expected);

  const Opened threaded = open_with(options);
  double wait_ms;
  CHECK(ec_composer_step(threaded.composer, &wait_ms) == EC_ERROR_STATE);
  free_tiny(threaded);

  ec_composer* refused;
  options.device = ec_string("gpu");
  CHECK(ec_composer_open(&options, &refused) == EC_ERROR_DEVICE);
}

static void a_mail_is_cut_learned_once_and_forgotten(void) {
  ec_mail_parts* parts;
  OK(ec_split_mail(ec_string("Ask Zbigniewa.\r\n\r\n> Whom?\r\n-- \r\nAda"), ec_string(""),
                   &parts));
  CHECK(same(parts->body, ec_string("Ask Zbigniewa.")) && same(parts->quoted, ec_string("Whom?")));
  CHECK(same(parts->signature, ec_string("Ada")));

  char folder[] = "profile-XXXXXX";
  ec_composer_options options = plain_options();
  options.bundle = ec_string(ONE_FILE), options.profile = ec_string(new_folder(folder));
  const Opened tiny = open_with(options);
  EC_INIT(ec_mail, mail);
  mail.text = parts->body, mail.only_new = 1;
  const ec_text name = ec_string("Zbigniewa");
  size_t changed;
  for (size_t expected = 2; expected-- > 0;) {
    OK(ec_composer_learn(tiny.composer, &mail));
    OK(ec_composer_learn(tiny.composer, &mail));
    OK(ec_composer_forget_text(tiny.composer, name, &changed));
    CHECK(changed == expected);
  }
  OK(ec_composer_forget_everything(tiny.composer, &changed));
  CHECK(changed == 1);
  free_tiny(tiny);
  ec_mail_parts_free(parts);
}

int main(void) {
  a_mail_is_cut_learned_once_and_forgotten();
  it_opens_from_a_path_from_memory_and_from_inside_a_file();
  steps_do_the_work_and_make_the_callbacks();
  a_callback_may_free_the_composer_that_is_stepping();
  helper_threads_give_the_same_bits();
  return 0;
}
