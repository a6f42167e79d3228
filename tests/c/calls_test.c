/* Every part of the API does its work. */
#include "checks.h"
#include "system.h"

static size_t length_of(const ec_suggestion* list) {
  return list == NULL ? 0 : 1 + length_of(list->next);
}

static int offers(ec_draft* draft, const char* typed, const char* rest) {
  ec_suggestion* found;
  int is_offered = 0;
  OK(ec_draft_candidates(draft, ec_string(typed), 3, NULL, &found));
  for (const ec_suggestion* one = found; one != NULL; one = one->next) {
    is_offered = is_offered || strncmp(one->text.data, rest, strlen(rest)) == 0;
  }
  ec_suggestion_free(found);
  return is_offered;
}

static void suggestions_and_feedback(Opened tiny) {
  const ec_options options = open_gate();
  ec_suggestion *found, *rest, *again;
  OK(ec_draft_candidates(tiny.draft, TYPED, 3, NULL, &found));
  CHECK(length_of(found) == 3 && found->confidence >= found->next->confidence);
  ec_suggestion_free(found);

  OK(ec_draft_suggest(tiny.draft, TYPED, &options, &found));
  CHECK(found != NULL && found->next == NULL && strlen(found->text.data) == found->text.size);
  size_t at = 0;
  for (size_t i = 0; i < found->word_count; at += found->words[i++].size) {
    CHECK(memcmp(found->text.data + at, found->words[i].data, found->words[i].size) == 0);
  }
  CHECK(at == found->text.size && at > 1);

  const ec_text first = {found->text.data, 1};
  OK(ec_suggestion_remainder(found, found->text, &rest));
  CHECK(rest == NULL);
  OK(ec_suggestion_remainder(found, ec_string("#"), &rest));
  CHECK(rest == NULL);
  OK(ec_suggestion_remainder(found, first, &rest));
  CHECK(same(rest->text, ec_string(found->text.data + 1)) && same(rest->fragment, first));

  ec_suggestion* copy = malloc(sizeof *copy);
  *copy = *found;
  copy->struct_size = sizeof *copy;
  OK(ec_suggestion_remainder(copy, first, &again));
  CHECK(same(again->text, rest->text) && again->confidence == rest->confidence);
  ec_suggestion_free(again);
  free(copy);

  OK(ec_draft_accept(tiny.draft, found, 1));
  OK(ec_draft_reject(tiny.draft, rest));
  OK(ec_draft_suggest(tiny.draft, TYPED, &options, &again));
  CHECK(again == NULL || !same(again->words[0], found->words[0]));
  EC_INIT(ec_stats, stats);
  OK(ec_draft_stats(tiny.draft, &stats));
  CHECK(stats.calls == 3 && stats.accepted == 1 && stats.rejected == 1 && stats.head_seconds > 0);
  CHECK(stats.accepted_chars == found->words[0].size);
  ec_suggestion_free(found), ec_suggestion_free(rest), ec_suggestion_free(again);
}

static void explanations(Opened tiny) {
  const ec_options options = open_gate();
  ec_suggestion *found, *weighed, *rest;
  OK(ec_draft_suggest(tiny.draft, ec_string("Let me "), &options, &found));
  OK(ec_draft_explain(tiny.draft, ec_string("Let me "), &options, &weighed));
  size_t shown = 0;
  for (const ec_suggestion* one = weighed; one != NULL; one = one->next) {
    if (!same(one->verdict, ec_string("shown"))) continue;
    CHECK(same(one->text, found->text) && same(one->source, found->source));
    ++shown;
  }
  CHECK(shown == 1);
  ec_suggestion copy = *found;
  copy.source = ec_string("profile");
  OK(ec_suggestion_remainder(&copy, ec_string(""), &rest));
  CHECK(same(rest->source, copy.source));
  ec_suggestion_free(found), ec_suggestion_free(weighed), ec_suggestion_free(rest);
}

static void rankings(Opened tiny) {
  const ec_text choices[] = {ec_string("meet"), ec_string("caf\xc3\xa9"), ec_string("zqxj")};
  ec_suggestion* found;
  OK(ec_draft_rank(tiny.draft, ec_string("We could m\xc3\xa9"), choices, 3, 3, NULL, &found));
  double sum = 0;
  unsigned seen = 0;
  for (const ec_suggestion* one = found; one != NULL; one = one->next) {
    CHECK(one->replaces == 3 && same(one->replaced, ec_string("m\xc3\xa9")));
    CHECK(one->next == NULL || one->confidence >= one->next->confidence);
    for (unsigned i = 0; i < 3; ++i) seen |= same(one->text, choices[i]) ? 1U << i : 0;
    sum += one->confidence;
  }
  CHECK(length_of(found) == 3 && seen == 7 && sum > 0.999 && sum < 1.001);
  ec_suggestion_free(found);
  OK(ec_draft_rank(tiny.draft, TYPED, NULL, 0, 0, NULL, &found));
  CHECK(found == NULL);
}

/* A program that knows nothing of `replaces_after` would leave the rest of the word standing. */
static void mending_inside_a_word_is_asked_for(Opened tiny) {
  EC_INIT(ec_options, options);
  options.after = ec_string("e notes"), options.correct = 1;
  for (; options.correct_inside < 2; ++options.correct_inside) {
    ec_suggestion* found;
    OK(ec_draft_candidates(tiny.draft, ec_string("Thanks for th"), 3, &options, &found));
    CHECK(found != NULL || !options.correct_inside);
    for (const ec_suggestion* one = found; one != NULL; one = one->next) {
      CHECK(same(one->replaced_after, ec_string(options.correct_inside ? "e" : "")));
      CHECK(one->replaces_after == one->replaced_after.size);
    }
    ec_suggestion_free(found);
  }
}

static void fields_and_devices(Opened tiny) {
  EC_INIT(ec_context, context);
  context.field = EC_FIELD_SECRET;
  OK(ec_draft_update(tiny.draft, &context));
  CHECK(!offers(tiny.draft, "We could ", ""));
  OK(ec_draft_update(tiny.draft, NULL));
  OK(ec_composer_set_power(tiny.composer, EC_POWER_SAVER));
  OK(ec_composer_trim(tiny.composer));
  CHECK(offers(tiny.draft, "We could ", ""));
  ec_device* device;
  OK(ec_composer_device(tiny.composer, &device));
  CHECK(same(device->kind, ec_string("cpu")) && device->reason.size > 0);
  ec_device_free(device);
}

static void phrase_sets(Opened tiny) {
  ec_phrase_writer* writer;
  ec_phrase_set* set;
  size_t size;
  int32_t found;
  OK(ec_phrase_writer_open(ec_string("names.set"), &writer));
  OK(ec_phrase_writer_add(writer, ec_string("Zo\xc3\xab Quill")));
  OK(ec_phrase_writer_add(writer, ec_string("Ada Byron")));
  OK(ec_phrase_writer_finish(writer));
  CHECK(ec_phrase_writer_finish(writer) == EC_ERROR_STATE);
  ec_phrase_writer_free(writer);
  OK(ec_phrase_set_open(ec_string("names.set"), &set));
  CHECK(ec_phrase_set_size(set, &size) == EC_OK && size == 2);
  CHECK(ec_phrase_set_contains(set, ec_string("Ada Byron"), &found) == EC_OK && found);
  CHECK(ec_phrase_set_contains(set, ec_string("Ada"), &found) == EC_OK && !found);
  EC_INIT(ec_context, context);
  context.phrases = set, context.only_phrases = 1;
  OK(ec_draft_update(tiny.draft, &context));
  ec_phrase_set_free(set);
  CHECK(offers(tiny.draft, "Zo", "\xc3\xab Quill"));
  CHECK(remove("names.set") == 0);
}

static void personal_memory(void) {
  const char* const sent[] = {"I met Zbigniewa today.", "Zbigniewa, can you call?",
                              "Please ask Zbigniewa about it."};
  ec_composer_options options = tiny_options();
  options.profile = ec_string("profile");
  Opened tiny;
  OK(ec_composer_open(&options, &tiny.composer));
  for (int forgets_all = 1; forgets_all >= 0; --forgets_all) {
    EC_INIT(ec_mail, mail);
    for (size_t i = 0; i < 3; ++i) {
      mail.text = ec_string(sent[i]);
      OK(ec_composer_learn(tiny.composer, &mail));
    }
    EC_INIT(ec_context, context);
    context.field = EC_FIELD_PRIVATE;
    OK(ec_draft_open(tiny.composer, &context, &tiny.draft));
    CHECK(!offers(tiny.draft, "Then tell Zbig", "niewa"));
    OK(ec_draft_update(tiny.draft, NULL));
    CHECK(offers(tiny.draft, "Then tell Zbig", "niewa"));
    OK(forgets_all ? ec_composer_forget_everything(tiny.composer, NULL)
                   : ec_composer_forget_text(tiny.composer, ec_string("zbigniewa"), NULL));
    CHECK(!offers(tiny.draft, "Then tell Zbig", "niewa"));
    ec_draft_free(tiny.draft);
  }
  ec_composer_free(tiny.composer);
}

static void detector(void) {
  const ec_text text = ec_string("\xc3\xa9 ada@example.com or 4111 1111 1111 1111");
  ec_pii_span span;
  size_t count;
  OK(ec_find_pii(text, &span, 1, &count));
  CHECK(count == 2 && span.start == 3 && span.end == 18 && strcmp(span.kind, "email") == 0);
}

int main(void) {
  char folder[] = "calls-XXXXXX";
  CHECK(chdir(new_folder(folder)) == 0);
  CHECK(strchr(ec_version(), '.') != NULL);
  const Opened tiny = open_tiny();
  suggestions_and_feedback(tiny);
  explanations(tiny);
  rankings(tiny);
  mending_inside_a_word_is_asked_for(tiny);
  fields_and_devices(tiny);
  phrase_sets(tiny);
  free_tiny(tiny);
  personal_memory();
  detector();
  return 0;
}
