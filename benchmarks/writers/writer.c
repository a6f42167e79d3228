/* writer.py, for the C library. */
#include <edge_compose.h>
#include <stdio.h>

static int answer(ec_status status, const char* word) {
  if (status != EC_OK) fprintf(stderr, "%s\n", ec_last_error());
  return status == EC_OK && puts(word) >= 0 && fflush(stdout) == 0;
}

static int obey(ec_profile* profile, const char* line) {
  EC_INIT(ec_mail, mail);
  mail.text = ec_string(strchr(line, ' ') + 1);
  if (line[0] == 'f') return answer(ec_profile_forget(profile, mail.text, NULL), "forgotten");
  int32_t stored = 0;
  const ec_status status = ec_profile_learn(profile, &mail, &stored);
  return answer(status, stored ? "stored" : "skipped");
}

int main(int count, char** arguments) {
  if (count != 3) return 2;
  EC_INIT(ec_composer_options, options);
  options.bundle = ec_string(arguments[1]);
  options.profile = ec_string(arguments[2]);
  ec_composer* composer = NULL;
  ec_profile* profile = NULL;
  ec_status status = ec_composer_open(&options, &composer);
  if (status == EC_OK) status = ec_composer_profile(composer, &profile);
  int is_sound = answer(status, "ready");
  for (char line[1024]; is_sound && fgets(line, sizeof line, stdin);) {
    line[strcspn(line, "\n")] = '\0';
    is_sound = obey(profile, line);
  }
  ec_profile_free(profile);
  ec_composer_free(composer);
  return !is_sound;
}
