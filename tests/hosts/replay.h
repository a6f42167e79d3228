/* Reading and writing in the forms of parity.py. */
#include <edge_compose.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { kLongest = 8192 };

static void must(ec_status status) {
  if (status == EC_OK) return;
  fprintf(stderr, "%s\n", ec_last_error());
  abort();
}

static int read_field(char* bytes, ec_text* field) {
  if (fgets(bytes, kLongest, stdin) == NULL) return 0;
  *field = (ec_text){bytes, strcspn(bytes, "\r\n") / 2};
  for (size_t i = 0; i < field->size; ++i) {
    const char digits[] = {bytes[2 * i], bytes[2 * i + 1], '\0'};
    bytes[i] = (char)strtol(digits, NULL, 16);
  }
  bytes[field->size] = '\0';
  return 1;
}

static void print_text(ec_text text) {
  for (size_t i = 0; i < text.size; ++i) printf("%02x", (unsigned char)text.data[i]);
  putchar(',');
}

static void print_suggestions(const ec_suggestion* list) {
  for (const ec_suggestion* one = list; one != NULL; one = one->next) {
    print_text(one->text);
    print_text(one->fragment);
    for (size_t i = 0; i < one->word_count; ++i) {
      print_text(one->words[i]);
      uint64_t bits;
      memcpy(&bits, &one->confidences[i], sizeof bits);
      printf("%016" PRIx64 ",", bits);
    }
    printf("%s-%zu-%zu-%zu;", one->source.data, one->sure, one->replaces, one->replaces_after);
  }
}
