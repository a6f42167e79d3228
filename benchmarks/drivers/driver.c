/* Plays the steps of calls_script.py through the C library. */
#include <edge_compose.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MOST_FIELDS = 300, LONGEST_TEXT = 16 << 20, LONGEST_EXPORT = 64 << 20 };

static ec_composer* composer;
static ec_draft* draft;
static ec_session* session;
static ec_edit* edit;
static char text[LONGEST_TEXT];
static size_t text_size;

static void check(ec_status status) {
  if (status == EC_OK) return;
  fprintf(stderr, "%s\n", ec_last_error());
  exit(1);
}

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e3 * (double)now.tv_sec + (double)now.tv_nsec / 1e6;
}

static void append(ec_text more) {
  if (more.size > LONGEST_TEXT - text_size) abort();
  memcpy(text + text_size, more.data, more.size);
  text_size += more.size;
}

static size_t length_of(const ec_suggestion* list) {
  size_t length = 0;
  for (; list; list = list->next) ++length;
  return length;
}

static void ignore_view(void* user, const ec_view* view) { (void)user, (void)view; }

static void open_composer(const ec_text* given, size_t count) {
  ec_key keys[MOST_FIELDS];
  EC_INIT(ec_composer_options, options);
  options.bundle = given[0];
  options.profile = given[1];
  options.power = strcmp(given[2].data, "saver") == 0 ? EC_POWER_SAVER : EC_POWER_BALANCED;
  options.threads = 1;
  options.keys = count > 3 ? keys : NULL;
  for (size_t i = 3; i < count; ++i) {
    ec_key* key = &keys[options.key_count++];
    char* rest = NULL;
    key->text = (ec_text){given[i].data, 1};
    key->x = strtod(given[i].data + 1, &rest);
    key->y = strtod(rest, &rest);
    key->width = strtod(rest, &rest);
    key->height = strtod(rest, &rest);
  }
  check(ec_composer_open(&options, &composer));
}

static size_t merge(const char* path) {
  static char lines[LONGEST_EXPORT];
  FILE* file = fopen(path, "rb");
  if (!file) abort();
  const ec_text read = {lines, fread(lines, 1, sizeof lines, file)};
  fclose(file);
  ec_profile* profile = NULL;
  EC_INIT(ec_counts, merged);
  check(ec_composer_profile(composer, &profile));
  check(ec_profile_merge(profile, read, &merged));
  ec_profile_free(profile);
  return merged.mails;
}

static size_t learn(const ec_text* given) {
  const ec_mail mail = {sizeof mail, given[3], given[0], given[1], given[2], 0};
  ec_profile* profile = NULL;
  int32_t stored = 0;
  check(ec_composer_profile(composer, &profile));
  check(ec_profile_learn(profile, &mail, &stored));
  ec_profile_free(profile);
  return (size_t)stored;
}

static size_t play(const char* call, const ec_text* given, size_t count) {
  const ec_text typed = {text, text_size};
  const ec_context context = {
      .struct_size = sizeof context, .subject = given[0], .previous = given[1], .to = given[2]};
  ec_suggestion* found = NULL;
  size_t result = 0;
  if (strcmp(call, "open") == 0) {
    open_composer(given, count);
  } else if (strcmp(call, "close") == 0) {
    ec_composer_free(composer);
  } else if (strcmp(call, "draft") == 0) {
    check(ec_draft_open(composer, &context, &draft));
  } else if (strcmp(call, "session") == 0) {
    EC_INIT(ec_session_options, options);
    options.on_change = ignore_view;
    options.candidates = strtoul(given[3].data, NULL, 10);
    options.correct = options.candidates > 0;
    check(ec_session_open(composer, &context, &options, &session));
  } else if (strcmp(call, "leave") == 0) {
    ec_draft_free(draft), draft = NULL;
    ec_session_free(session), session = NULL;
    text_size = 0;
  } else if (strcmp(call, "write") == 0) {
    append(given[0]);
  } else if (strcmp(call, "suggest") == 0) {
    const ec_options options = {.struct_size = sizeof options, .style = EC_STYLE_CAUTIOUS};
    check(ec_draft_suggest(draft, typed, &options, &found));
    result = found ? found->word_count : 0;
  } else if (strcmp(call, "rank") == 0) {
    check(ec_draft_rank(draft, typed, given, count, 0, NULL, &found));
    result = length_of(found);
  } else if (strcmp(call, "edit") == 0) {
    check(ec_session_edit(session, typed, ec_string("")));
  } else if (strcmp(call, "wait") == 0) {
    ec_view* view = NULL;
    check(ec_session_wait(session, -1, &view));
    result = length_of(view->candidates) + (view->ghost ? view->ghost->word_count : 0);
    ec_view_free(view);
  } else if (strcmp(call, "press") == 0) {
    const ec_touch touch = {strtod(given[1].data, NULL), strtod(given[2].data, NULL)};
    check(ec_session_press(session, given[0], &touch, &edit));
  } else if (strcmp(call, "apply") == 0) {
    text_size -= edit->replaces;
    append(edit->text);
    ec_edit_free(edit);
  } else if (strcmp(call, "sleep") == 0) {
    usleep(1000 * (useconds_t)strtoul(given[0].data, NULL, 10));
  } else if (strcmp(call, "learn") == 0) {
    result = learn(given);
  } else if (strcmp(call, "forget") == 0) {
    check(ec_composer_forget_text(composer, given[0], &result));
  } else if (strcmp(call, "merge") == 0) {
    result = merge(given[0].data);
  } else {
    abort();
  }
  ec_suggestion_free(found);
  return result;
}

int main(void) {
  static ec_text given[MOST_FIELDS];
  char* line = NULL;
  size_t room = 0;
  while (getline(&line, &room, stdin) > 0) {
    line[strcspn(line, "\n")] = 0;
    for (char* at = line; (at = strchr(at, '\v'));) *at = '\n';
    for (char* steps = line; steps;) {
      char* fields = strsep(&steps, "\f");
      const char* call = strsep(&fields, "\t");
      size_t count = 0;
      while (fields && count < MOST_FIELDS) given[count++] = ec_string(strsep(&fields, "\t"));
      const double start = now_ms();
      const size_t result = play(call, given, count);
      printf("%f %zu ", now_ms() - start, result);
    }
    printf("\n");
    fflush(stdout);
  }
  free(line);
  return 0;
}
