/* Prints the completion of TEXT, or nothing if none is likely enough.
 *
 *     cc example.c -Iinclude -Llib -ledge_compose -Wl,-rpath,'$ORIGIN/lib' -o example
 *     ./example bundle "Thanks for your help. Please let me kn"
 */
#include <edge_compose.h>
#include <stdio.h>

int main(int count, char** arguments) {
  if (count != 3) {
    fputs("usage: example BUNDLE TEXT\n", stderr);
    return 2;
  }
  EC_INIT(ec_composer_options, settings);
  settings.bundle = ec_string(arguments[1]);
  EC_INIT(ec_options, options);
  options.min_chars = 1; /* a host that shows ghost text wants 3 to 5 */

  ec_composer* composer = NULL;
  ec_draft* draft = NULL;
  ec_suggestion* suggestion = NULL;
  ec_status status = ec_composer_open(&settings, &composer);
  if (status == EC_OK) status = ec_draft_open(composer, NULL, &draft);
  if (status == EC_OK) {
    status = ec_draft_suggest(draft, ec_string(arguments[2]), &options, &suggestion);
  }
  if (status != EC_OK) fprintf(stderr, "%s\n", ec_last_error());
  if (suggestion != NULL) puts(suggestion->text.data);

  ec_suggestion_free(suggestion);
  ec_draft_free(draft);
  ec_composer_free(composer);
  return status == EC_OK ? 0 : 1;
}
