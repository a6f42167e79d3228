/* Wrong arguments give a status, and leave the handles usable. */
#include <math.h>

#include "checks.h"

static void never(void* user, ec_status status, ec_suggestion* found) {
  (void)user, (void)status, (void)found;
  CHECK(0);
}

static void null_handles(void) {
  ec_suggestion* found = (ec_suggestion*)&found;
  ec_draft* draft;
  ec_device* device;
  size_t size;
  int32_t flag;
  EC_INIT(ec_stats, stats);
  EC_INIT(ec_mail, mail);
  REFUSED(ec_draft_suggest(NULL, TYPED, NULL, &found));
  CHECK(found == NULL);
  REFUSED(ec_draft_candidates(NULL, TYPED, 3, NULL, &found));
  REFUSED(ec_draft_request(NULL, TYPED, NULL, never, NULL));
  REFUSED(ec_draft_request_candidates(NULL, TYPED, 3, NULL, never, NULL));
  REFUSED(ec_draft_rank(NULL, TYPED, NULL, 0, 0, NULL, &found));
  REFUSED(ec_draft_request_ranking(NULL, TYPED, NULL, 0, 0, NULL, never, NULL));
  REFUSED(ec_composer_set_keyboard(NULL, ec_string(NULL)));
  REFUSED(ec_draft_open(NULL, NULL, &draft));
  REFUSED(ec_draft_update(NULL, NULL));
  REFUSED(ec_draft_accept(NULL, NULL, 0));
  REFUSED(ec_draft_reject(NULL, NULL));
  REFUSED(ec_draft_stats(NULL, &stats));
  REFUSED(ec_composer_device(NULL, &device));
  REFUSED(ec_composer_set_power(NULL, EC_POWER_SAVER));
  REFUSED(ec_composer_learn(NULL, &mail));
  REFUSED(ec_composer_forget_text(NULL, TYPED, NULL));
  REFUSED(ec_composer_forget_everything(NULL, NULL));
  REFUSED(ec_composer_trim(NULL));
  REFUSED(ec_suggestion_remainder(NULL, TYPED, &found));
  REFUSED(ec_phrase_set_size(NULL, &size));
  REFUSED(ec_phrase_set_contains(NULL, TYPED, &flag));
  REFUSED(ec_phrase_writer_add(NULL, TYPED));
  REFUSED(ec_phrase_writer_finish(NULL));
  ec_composer_close(NULL), ec_composer_free(NULL), ec_draft_close(NULL), ec_draft_free(NULL);
  ec_suggestion_free(NULL), ec_device_free(NULL);
  ec_phrase_set_free(NULL), ec_phrase_writer_free(NULL);
}

static void null_arguments(Opened tiny) {
  const ec_text missing = {NULL, 5}, nothing = {NULL, 0}, huge = {"x", (size_t)-1};
  ec_suggestion* found;
  size_t count;
  EC_INIT(ec_suggestion, blank);
  REFUSED(ec_composer_open(NULL, NULL));
  REFUSED(ec_draft_open(tiny.composer, NULL, NULL));
  REFUSED(ec_draft_suggest(tiny.draft, TYPED, NULL, NULL));
  REFUSED(ec_draft_suggest(tiny.draft, missing, NULL, &found));
  REFUSED(ec_draft_suggest(tiny.draft, huge, NULL, &found));
  REFUSED(ec_draft_request(tiny.draft, missing, NULL, never, NULL));
  REFUSED(ec_draft_request(tiny.draft, TYPED, NULL, NULL, NULL));
  REFUSED(ec_draft_accept(tiny.draft, NULL, 0));
  REFUSED(ec_draft_reject(tiny.draft, &blank));
  REFUSED(ec_draft_stats(tiny.draft, NULL));
  REFUSED(ec_composer_device(tiny.composer, NULL));
  REFUSED(ec_composer_learn(tiny.composer, NULL));
  REFUSED(ec_phrase_set_open(TYPED, NULL));
  REFUSED(ec_phrase_writer_open(TYPED, NULL));
  REFUSED(ec_find_pii(TYPED, NULL, 1, &count));
  REFUSED(ec_find_pii(TYPED, NULL, 0, NULL));
  OK(ec_draft_suggest(tiny.draft, nothing, NULL, &found));
  ec_suggestion_free(found);
}

static void wrong_values(Opened tiny) {
  const double wrong[] = {-1, NAN};
  ec_suggestion* found;
  for (size_t i = 0; i < 2; ++i) {
    ec_options options = open_gate();
    options.threshold = wrong[i];
    REFUSED(ec_draft_suggest(tiny.draft, TYPED, &options, &found));
    options = open_gate();
    options.has_deadline = 1, options.deadline_ms = wrong[i];
    REFUSED(ec_draft_suggest(tiny.draft, TYPED, &options, &found));
  }
  REFUSED(ec_draft_candidates(tiny.draft, TYPED, 0, NULL, &found));
  REFUSED(ec_composer_set_power(tiny.composer, 7));
  EC_INIT(ec_context, context);
  context.only_phrases = 1;
  REFUSED(ec_draft_update(tiny.draft, &context));
  context.only_phrases = 0, context.field = 9;
  REFUSED(ec_draft_update(tiny.draft, &context));
  context.field = EC_FIELD_TEXT, context.language = ec_string("plain English");
  REFUSED(ec_draft_update(tiny.draft, &context));

  ec_options largest = open_gate();
  largest.max_words = (size_t)-1, largest.has_deadline = 1, largest.deadline_ms = INFINITY;
  OK(ec_draft_candidates(tiny.draft, TYPED, (size_t)-1, &largest, &found));
  CHECK(found != NULL);
  ec_suggestion_free(found);
}

static void wrong_choices(Opened tiny) {
  const ec_text choices[] = {{"so", 2}, {NULL, 5}, {"", 0}, {"\xff", 1}};
  const ec_text text = ec_string("caf\xc3\xa9");
  ec_suggestion* found;
  REFUSED(ec_draft_rank(tiny.draft, text, NULL, 2, 0, NULL, &found));
  for (size_t i = 1; i < 4; ++i) {
    REFUSED(ec_draft_rank(tiny.draft, text, &choices[i], 1, 0, NULL, &found));
  }
  REFUSED(ec_draft_rank(tiny.draft, text, choices, 1, 1, NULL, &found)); /* half a letter */
  REFUSED(ec_draft_request_ranking(tiny.draft, text, choices, 1, (size_t)-1, NULL, never, NULL));
  REFUSED(ec_draft_request_ranking(tiny.draft, text, choices, 1, 0, NULL, NULL, NULL));
}

static void wrong_keyboards(Opened tiny) {
  const ec_key keys[] = {{{"a", 1}, 0, 0, 1, 1},
                         {{NULL, 1}, 0, 0, 1, 1},
                         {{"b", 1}, NAN, 0, 1, 1},
                         {{"c", 1}, 0, 0, 0, 1}};
  REFUSED(ec_composer_set_keys(NULL, keys, 1));
  REFUSED(ec_composer_set_keys(tiny.composer, NULL, 1));
  REFUSED(ec_composer_set_keys(tiny.composer, keys, 0));
  for (size_t i = 1; i < 4; ++i) REFUSED(ec_composer_set_keys(tiny.composer, &keys[i], 1));
  REFUSED(ec_composer_set_keyboard(tiny.composer, ec_string("123")));
  ec_composer* composer;
  ec_composer_options options = tiny_options();
  options.keys = keys;
  REFUSED(ec_composer_open(&options, &composer));
  options.key_count = 1, options.keyboard = ec_string("abc/def");
  REFUSED(ec_composer_open(&options, &composer));
}

static void failures_to_open(void) {
  ec_composer* composer;
  ec_composer_options options = tiny_options();
  options.onnx_runtime = ec_string("/no/such/library.so");
  CHECK(ec_composer_open(&options, &composer) == EC_ERROR_DEVICE && composer == NULL);
  options = tiny_options(), options.bundle = ec_string("/no/such/\xff");
#ifdef _WIN32
  CHECK(ec_composer_open(&options, &composer) == EC_ERROR_INPUT);
  CHECK(strstr(ec_last_error(), "UTF-8"));
#else
  CHECK(ec_composer_open(&options, &composer) == EC_ERROR_BUNDLE);
  CHECK(strstr(ec_last_error(), "/no/such/") && !strchr(ec_last_error(), '\xff'));
#endif
  options = tiny_options(), options.device = ec_string("abacus");
  CHECK(ec_composer_open(&options, &composer) == EC_ERROR_DEVICE);
  options = tiny_options(), options.profile = ec_string(EC_FIXTURE "/manifest.json");
  CHECK(ec_composer_open(&options, &composer) == EC_ERROR_PROFILE);
  options = tiny_options(), options.block_count = 2;
  REFUSED(ec_composer_open(&options, &composer));
  options = tiny_options(), ++options.bundle.size;
  REFUSED(ec_composer_open(&options, &composer));
}

static void invalid_utf8(Opened tiny) {
  const char* const odd[] = {"we \xff then ", "we \xed\xa0\x80 then ", "we \xc0 then "};
  const ec_options options = open_gate();
  ec_suggestion *expected, *found;
  OK(ec_draft_candidates(tiny.draft, ec_string("we \xef\xbf\xbd then "), 1, NULL, &expected));
  for (size_t i = 0; i < 3; ++i) {
    OK(ec_draft_candidates(tiny.draft, ec_string(odd[i]), 1, NULL, &found));
    CHECK(same(found->text, expected->text) && found->confidence == expected->confidence);
    ec_suggestion_free(found);
  }
  ec_suggestion_free(expected);

  /* Each in a block of its exact size, so that a sanitizer sees one byte too many being read. */
  const char whole[] = "caf\xc3\xa9 \xf0\x9f\x91\x8d \0 \xe5\xa5\xbd";
  for (size_t size = 1; size < sizeof whole; ++size) {
    char* bytes = malloc(size);
    const ec_text cut = {memcpy(bytes, whole, size), size};
    EC_INIT(ec_context, context);
    context.subject = context.previous = context.to = cut;
    OK(ec_draft_update(tiny.draft, &context));
    OK(ec_draft_suggest(tiny.draft, cut, &options, &found));
    ec_suggestion_free(found);
    free(bytes);
  }
}

/* As a header with fewer fields would lay it out: nothing of the caller's lies behind it. */
static void* shortened(const void* whole, size_t size) {
  return memcpy(memcpy(malloc(size), whole, size), &size, sizeof size);
}

static void other_struct_sizes(Opened tiny) {
  const ec_composer_options whole = tiny_options();
  ec_composer_options* older = shortened(&whole, offsetof(ec_composer_options, device));
  ec_composer* composer;
  OK(ec_composer_open(older, &composer));
  ec_composer_free(composer);
  free(older);

  ec_suggestion* found;
  ec_options options = open_gate();
  options.threshold = 7; /* refused, were it read */
  ec_options* few = shortened(&options, offsetof(ec_options, threshold));
  OK(ec_draft_suggest(tiny.draft, TYPED, few, &found));
  ec_suggestion_free(found);
  free(few);

  EC_INIT(ec_stats, stats);
  const size_t short_size = offsetof(ec_stats, look_ahead_passes);
  void* counts = shortened(&stats, short_size);
  OK(ec_draft_stats(tiny.draft, counts));
  memcpy(&stats, counts, short_size); /* too small to be read as an ec_stats */
  CHECK(stats.passes > 0 && stats.struct_size == short_size);
  free(counts);

  struct {
    ec_context known;
    size_t later[32]; /* the last is beyond what any header has today */
  } newer;
  memset(&newer, 0, sizeof newer);
  REFUSED(ec_draft_update(tiny.draft, &newer.known));
  newer.known.struct_size = sizeof(size_t) + 3;
  REFUSED(ec_draft_update(tiny.draft, &newer.known));
  newer.known.struct_size = sizeof newer;
  OK(ec_draft_update(tiny.draft, &newer.known));
  newer.later[31] = 1;
  REFUSED(ec_draft_update(tiny.draft, &newer.known));
}

static void use_after_close(Opened tiny) {
  ec_suggestion* found;
  ec_draft* other;
  OK(ec_draft_open(tiny.composer, NULL, &other));
  ec_draft_close(other), ec_draft_close(other);
  CHECK(ec_draft_suggest(other, TYPED, NULL, &found) == EC_ERROR_STATE);
  CHECK(ec_draft_request(other, TYPED, NULL, never, NULL) == EC_ERROR_STATE);
  ec_draft_free(other);
  ec_composer_close(tiny.composer), ec_composer_close(tiny.composer);
  CHECK(ec_draft_open(tiny.composer, NULL, &other) == EC_ERROR_STATE);
  CHECK(ec_draft_request(tiny.draft, TYPED, NULL, never, NULL) == EC_ERROR_STATE);
}

int main(void) {
  null_handles();
  failures_to_open();
  const Opened tiny = open_tiny();
  null_arguments(tiny);
  wrong_values(tiny);
  wrong_choices(tiny);
  wrong_keyboards(tiny);
  invalid_utf8(tiny);
  other_struct_sizes(tiny);
  use_after_close(tiny);
  free_tiny(tiny);
  return 0;
}
