/* What the tests of the C ABI share. They are plain C99, as a host's program may be. */
#ifndef EC_TEST_CHECKS_H
#define EC_TEST_CHECKS_H

#include <edge_compose.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check(int holds, const char* claim, const char* file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: %s\nlast error: %s\n", file, line, claim, ec_last_error());
  abort();
}

#define CHECK(claim) check((claim) != 0, #claim, __FILE__, __LINE__)
#define OK(call) CHECK((call) == EC_OK)
#define REFUSED(call) CHECK((call) == EC_ERROR_INPUT && *ec_last_error() != '\0')
#define TYPED ec_string("Thanks for the notes, we could ")

static inline ec_composer_options tiny_options(void) {
  EC_INIT(ec_composer_options, options);
  options.bundle = ec_string(EC_FIXTURE);
  options.onnx_runtime = ec_string(EC_ORT_LIBRARY);
  return options;
}

static inline ec_options open_gate(void) {
  EC_INIT(ec_options, options);
  options.has_threshold = 1;
  options.min_chars = 1;
  return options;
}

typedef struct {
  ec_composer* composer;
  ec_draft* draft;
} Opened;

static inline Opened open_tiny(void) {
  const ec_composer_options options = tiny_options();
  Opened opened;
  OK(ec_composer_open(&options, &opened.composer));
  OK(ec_draft_open(opened.composer, NULL, &opened.draft));
  return opened;
}

static inline void free_tiny(Opened opened) {
  ec_composer_free(opened.composer);
  ec_draft_free(opened.draft);
}

static inline int same(ec_text one, ec_text other) {
  return one.size == other.size && memcmp(one.data, other.data, one.size) == 0;
}

#endif
