/* Plays the session's moves of parity.py, and prints each edit and each settled view. */
#include "replay.h"

static void print_edit(ec_edit* edit) {
  if (edit != NULL) {
    print_text(edit->text);
    printf("%zu-%zu", edit->replaces, edit->replaces_after);
  }
  putchar('\n');
  ec_edit_free(edit);
}

static void lay_out(ec_composer* composer, const char* places) {
  ec_key keys[32];
  size_t count = 0;
  for (; *places != '\0'; places = strchr(places, ';') + 1) {
    ec_key* key = &keys[count++];
    key->text = (ec_text){places, 1};
    sscanf(places + 1, "%lf %lf %lf %lf", &key->x, &key->y, &key->width, &key->height);
  }
  must(ec_composer_set_keys(composer, keys, count));
}

static ec_context context_in(ec_text language) {
  EC_INIT(ec_context, context);
  context.to = ec_string("Zoë Ek"), context.sender = ec_string("Sam Reed");
  context.language = language;
  return context;
}

static void play(ec_composer* composer, ec_session* session, const ec_text* fields) {
  const size_t number = fields[1].size;
  ec_edit* edit;
  ec_view* view;
  ec_touch touch;
  ec_context context;
  switch (fields[0].data[0]) {
    case 'e':
      must(ec_session_edit(session, fields[1], fields[2]));
      break;
    case 'b':
      lay_out(composer, fields[1].data);
      break;
    case 'l':
      context = context_in(fields[1]);
      must(ec_session_update(session, &context));
      break;
    case 'k':
      sscanf(fields[2].data, "%lf %lf", &touch.x, &touch.y);
      must(ec_session_press(session, fields[1], fields[2].size > 0 ? &touch : NULL, &edit));
      print_edit(edit);
      break;
    case 't':
      must(ec_session_take(session, number, &edit));
      print_edit(edit);
      break;
    case 'c':
      must(ec_session_pick(session, number, &edit));
      print_edit(edit);
      break;
    case 's':
      must(ec_session_correct(session, &edit));
      print_edit(edit);
      break;
    case 'u':
      must(ec_session_undo(session, &edit));
      print_edit(edit);
      break;
    case 'd':
      must(ec_session_dismiss(session));
      break;
    case 'p':
      must(ec_session_pause(session));
      break;
    default:
      must(ec_session_wait(session, -1, &view));
      print_suggestions(view->ghost);
      putchar('|');
      print_suggestions(view->candidates);
      putchar('|');
      print_suggestions(view->correction);
      putchar('\n');
      ec_view_free(view);
  }
}

int main(void) {
  static char bytes[3][kLongest];
  ec_text fields[3];
  ec_composer* composer;
  ec_session* session;
  const ec_context context = context_in(ec_string(NULL));
  EC_INIT(ec_session_options, options);
  options.candidates = 2, options.correct = options.correct_inside = 1;
  must(ec_composer_open(NULL, &composer));
  must(ec_session_open(composer, &context, &options, &session));
  for (size_t at = 0; read_field(bytes[at], &fields[at]); at = (at + 1) % 3) {
    if (at == 2) play(composer, session, fields);
  }
  ec_session_free(session);
  ec_composer_free(composer);
  return 0;
}
