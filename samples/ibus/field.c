#include "field.h"

#include <string.h>

/* In characters. The runtime reads no more. */
enum { kBefore = 1000, kAfter = 128 };

static void erase(GString* text) {
  memset(text->str, 0, text->allocated_len);
  g_string_truncate(text, 0);
}

static const char* start_of_tail(const char* text, const char* end) {
  const glong length = g_utf8_strlen(text, end - text);
  return length > kBefore ? g_utf8_offset_to_pointer(end, -kBefore) : text;
}

static gboolean assign(GString* known, const char* begin, const char* end) {
  const gsize size = (gsize)(end - begin);
  if (known->len == size && memcmp(known->str, begin, size) == 0) return FALSE;
  erase(known);
  g_string_append_len(known, begin, end - begin);
  return TRUE;
}

void field_init(Field* field) {
  /* Room for the most that they hold, so that no copy is left behind by growing. */
  *field = (Field){g_string_sized_new(5UL * kBefore), g_string_sized_new(4UL * kAfter), FALSE};
}

void field_clear(Field* field) {
  field_lose(field);
  g_string_free(field->before, TRUE);
  g_string_free(field->after, TRUE);
}

void field_lose(Field* field) {
  erase(field->before);
  erase(field->after);
  field->is_known = FALSE;
}

gboolean field_tell(Field* field, const char* text, guint cursor) {
  const glong behind = g_utf8_strlen(text, -1) - (glong)cursor;
  if (behind < 0) {
    field_lose(field);
    return TRUE;
  }
  const char* middle = g_utf8_offset_to_pointer(text, (glong)cursor);
  const char* end = g_utf8_offset_to_pointer(middle, MIN(behind, kAfter));
  const gboolean differs_before = assign(field->before, start_of_tail(text, middle), middle);
  const gboolean differs_after = assign(field->after, middle, end);
  field->is_known = TRUE;
  return differs_before || differs_after;
}

void field_insert(Field* field, const char* text) {
  GString* before = g_string_append(field->before, text);
  g_string_erase(before, 0, start_of_tail(before->str, before->str + before->len) - before->str);
  if (strpbrk(text, " \n") != NULL) field->is_known = TRUE;
}

void field_backspace(Field* field) {
  GString* before = field->before;
  const char* last = g_utf8_find_prev_char(before->str, before->str + before->len);
  /* Applications differ in how much of an accented letter or an emoji one press removes. */
  if (last == NULL || (guchar)*last >= 0x80) {
    field_lose(field);
    return;
  }
  g_string_truncate(before, before->len - 1);
  if (strpbrk(before->str, " \n") == NULL) field->is_known = FALSE;
}
