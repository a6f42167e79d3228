/* Answers the cases of parity.py, with the bundle and the runtime beside the library. */
#include "replay.h"

enum { kFields = 5 };

static void print_and_free(ec_suggestion* list) {
  print_suggestions(list);
  ec_suggestion_free(list);
}

static void answer(ec_composer* composer, const ec_text* fields) {
  ec_draft* draft;
  ec_suggestion *found, *rest = NULL;
  EC_INIT(ec_context, context);
  context.subject = fields[0], context.previous = fields[1], context.to = fields[2];
  must(ec_draft_open(composer, &context, &draft));
  EC_INIT(ec_options, options);
  options.after = fields[4], options.style = EC_STYLE_CAUTIOUS;
  must(ec_draft_suggest(draft, fields[3], &options, &found));
  print_and_free(found);

  options.has_threshold = 1, options.min_chars = 1, options.style = EC_STYLE_PHRASE;
  must(ec_draft_suggest(draft, fields[3], &options, &found));
  if (found != NULL) {
    ec_text first = {found->text.data, 1};
    while (((unsigned char)first.data[first.size] & 0xC0U) == 0x80U) ++first.size;
    must(ec_suggestion_remainder(found, first, &rest));
  }
  print_and_free(found);
  print_and_free(rest);

  must(ec_draft_candidates(draft, fields[3], 3, &options, &found));
  print_and_free(found);
  options.correct = options.correct_inside = 1;
  must(ec_draft_candidates(draft, fields[3], 3, &options, &found));
  print_and_free(found);
  must(ec_draft_correction(draft, fields[3], &options, &found));
  print_and_free(found);
  const ec_text choices[] = {ec_string("the"), ec_string("Zoë"), ec_string("见 👍")};
  size_t start = fields[3].size;
  while (start > 0 && ((unsigned char)fields[3].data[--start] & 0xC0U) == 0x80U) continue;
  must(ec_draft_rank(draft, fields[3], choices, 3, fields[3].size - start, &options, &found));
  print_and_free(found);
  must(ec_draft_explain(draft, fields[3], &options, &found));
  for (const ec_suggestion* one = found; one != NULL; one = one->next) {
    print_text(one->text);
    printf("%s-%s;", one->source.data, one->verdict.data);
  }
  ec_suggestion_free(found);
  putchar('\n');
  ec_draft_free(draft);
}

int main(void) {
  static char bytes[kFields][kLongest];
  ec_text fields[kFields];
  ec_composer* composer;
  must(ec_composer_open(NULL, &composer));
  for (size_t at = 0; read_field(bytes[at], &fields[at]); at = (at + 1) % kFields) {
    if (at + 1 == kFields) answer(composer, fields);
  }
  ec_composer_free(composer);
  return 0;
}
