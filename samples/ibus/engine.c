/* Keys go on to the application untouched. The engine takes only its own, and only while it shows
 * something. Its parent class keeps dead keys and the Compose key working. */
#include "engine.h"

#include "completer.h"
#include "field.h"

enum { kGrey = 0x808080, kLongestPage = 9 };

typedef struct {
  IBusEngineSimple parent;
  Field field;
  ec_suggestion* ghost;
  ec_suggestion* candidates;
  gboolean has_bar; /* it stays up, out of date, until the next candidates come */
  gboolean is_typing;
  gboolean is_composing; /* the parent took the last key */
} ComposeEngine;

typedef IBusEngineSimpleClass ComposeEngineClass;

/* NOLINTNEXTLINE(performance-no-int-to-ptr,bugprone-casting-through-void) */
G_DEFINE_TYPE(ComposeEngine, compose_engine, IBUS_TYPE_ENGINE_SIMPLE)

static IBusEngineClass* parent(void) { return compose_engine_parent_class; }
static IBusEngine* base(ComposeEngine* self) { return (IBusEngine*)self; }

/* Passwords, PINs, numbers, addresses and terminals are not even kept track of. */
static gboolean is_prose(ComposeEngine* self) {
  guint purpose = 0, hints = 0;
  ibus_engine_get_content_type(base(self), &purpose, &hints);
  return purpose == IBUS_INPUT_PURPOSE_FREE_FORM || purpose == IBUS_INPUT_PURPOSE_ALPHA;
}

static void show_ghost(ComposeEngine* self, ec_suggestion* ghost) {
  if (ghost == NULL && self->ghost == NULL) return;
  ec_suggestion_free(self->ghost);
  self->ghost = ghost;
  IBusText* text = ibus_text_new_from_string(ghost != NULL ? ghost->text.data : "");
  if (ghost != NULL) ibus_text_append_attribute(text, IBUS_ATTR_TYPE_FOREGROUND, kGrey, 0, -1);
  /* In this mode, losing the focus drops the text instead of committing it. */
  ibus_engine_update_preedit_text_with_mode(base(self), text, 0, ghost != NULL,
                                            IBUS_ENGINE_PREEDIT_CLEAR);
}

static void show_candidates(ComposeEngine* self, ec_suggestion* candidates) {
  ec_suggestion_free(self->candidates);
  self->candidates = candidates;
  if (candidates == NULL && self->has_bar) ibus_engine_hide_lookup_table(base(self));
  self->has_bar = candidates != NULL;
  if (candidates == NULL) return;
  IBusLookupTable* table = ibus_lookup_table_new(kLongestPage, 0, FALSE, FALSE);
  ibus_lookup_table_set_orientation(table, IBUS_ORIENTATION_HORIZONTAL);
  guint number = 0;
  for (const ec_suggestion* one = candidates; one != NULL; one = one->next) {
    g_autofree char* word = g_strconcat(one->fragment.data, one->text.data, NULL);
    ibus_lookup_table_append_candidate(table, ibus_text_new_from_string(g_strchug(word)));
    ibus_lookup_table_append_label(table, ibus_text_new_from_printf("Alt+%u", ++number));
  }
  ibus_engine_update_lookup_table(base(self), table, TRUE);
}

static void fall_silent(ComposeEngine* self) {
  /* Another engine of this process may have the focus, and a question of its own. */
  if (self->is_typing) completer_cancel();
  self->is_typing = FALSE;
  show_ghost(self, NULL);
  show_candidates(self, NULL);
}

static void lose_place(ComposeEngine* self) {
  fall_silent(self);
  field_lose(&self->field);
}

static void leave_field(ComposeEngine* self) {
  lose_place(self);
  completer_wipe();
}

static void on_answer(gpointer engine, AnswerKind kind, ec_suggestion* found) {
  ComposeEngine* self = engine;
  const guint abilities = base(self)->client_capabilities;
  if (kind == ANSWER_CANDIDATES) {
    show_candidates(self, found);
  } else if (self->ghost == NULL && (abilities & IBUS_CAP_PREEDIT_TEXT) != 0) {
    show_ghost(self, found);
  } else {
    ec_suggestion_free(found); /* what the writer is typing through stays */
  }
}

static void ask(ComposeEngine* self) {
  if (!self->field.is_known) {
    fall_silent(self);
    return;
  }
  self->is_typing = TRUE;
  ec_suggestion_free(g_steal_pointer(&self->candidates));
  completer_ask(self->field.before->str, self->field.after->str, on_answer, self);
}

static void insert(ComposeEngine* self, ec_text inserted, gboolean commits) {
  g_autofree char* text = g_strndup(inserted.data, inserted.size);
  ec_suggestion* rest = NULL;
  if (self->ghost != NULL) ec_suggestion_remainder(self->ghost, inserted, &rest);
  if (commits) {
    show_ghost(self, NULL); /* applications differ in what a commit does to a preedit */
    ibus_engine_commit_text(base(self), ibus_text_new_from_string(text));
  }
  show_ghost(self, rest);
  field_insert(&self->field, text);
  ask(self);
}

static gboolean take_candidate(ComposeEngine* self, guint index) {
  const ec_suggestion* one = self->candidates;
  for (; one != NULL && index > 0; --index) one = one->next;
  if (one != NULL) insert(self, one->text, TRUE);
  return one != NULL;
}

static gboolean take_own_key(ComposeEngine* self, guint key, guint held) {
  if (self->has_bar && held == IBUS_MOD1_MASK && key >= IBUS_KEY_1 && key <= IBUS_KEY_3) {
    take_candidate(self, key - IBUS_KEY_1);
  } else if (self->ghost != NULL && held == 0 && key == IBUS_KEY_Tab) {
    insert(self, self->ghost->text, TRUE);
  } else if (self->ghost != NULL && held == IBUS_CONTROL_MASK && key == IBUS_KEY_Right) {
    insert(self, self->ghost->words[0], TRUE);
  } else if (self->ghost != NULL && held == 0 && key == IBUS_KEY_Escape) {
    ec_suggestion* copy = NULL;
    ec_suggestion_remainder(self->ghost, ec_string(""), &copy);
    completer_reject(copy);
    fall_silent(self);
  } else {
    return FALSE;
  }
  return TRUE;
}

static gboolean is_modifier(guint key) {
  return (key >= IBUS_KEY_Shift_L && key <= IBUS_KEY_Hyper_R) ||
         (key >= IBUS_KEY_ISO_Lock && key <= IBUS_KEY_ISO_Level5_Lock);
}

static gboolean process_key_event(IBusEngine* engine, guint key, guint code, guint state) {
  ComposeEngine* self = (ComposeEngine*)engine;
  if (!is_prose(self)) return parent()->process_key_event(engine, key, code, state);
  if ((state & IBUS_RELEASE_MASK) != 0 || is_modifier(key)) {
    return self->is_composing && parent()->process_key_event(engine, key, code, state);
  }
  const guint commands = IBUS_CONTROL_MASK | IBUS_MOD1_MASK | IBUS_MOD4_MASK | IBUS_SUPER_MASK;
  if (take_own_key(self, key, state & (commands | IBUS_SHIFT_MASK))) return TRUE;

  const gboolean is_plain = (state & commands) == 0;
  const gunichar character = ibus_keyval_to_unicode(key);
  const gboolean is_text = is_plain && g_unichar_isprint(character);
  /* The parent hides the preedit at every key, so it gets only those that may be for it. */
  if (!is_text || self->is_composing) {
    fall_silent(self);
    self->is_composing = parent()->process_key_event(engine, key, code, state);
  }
  if (self->is_composing) {
    field_lose(&self->field);
    return TRUE;
  }
  if (is_text) {
    char bytes[6];
    insert(self, (ec_text){bytes, (size_t)g_unichar_to_utf8(character, bytes)}, FALSE);
  } else if (is_plain && key == IBUS_KEY_BackSpace) {
    field_backspace(&self->field);
  } else {
    field_lose(&self->field);
    if (is_plain && key == IBUS_KEY_Return) field_insert(&self->field, "\n");
  }
  return FALSE;
}

static void set_surrounding_text(IBusEngine* engine, IBusText* text, guint cursor, guint anchor) {
  ComposeEngine* self = (ComposeEngine*)engine;
  if (cursor != anchor || !is_prose(self)) {
    lose_place(self);
  } else if (field_tell(&self->field, ibus_text_get_text(text), cursor) && self->is_typing) {
    show_ghost(self, NULL);
    ask(self);
  }
}

static void set_content_type(IBusEngine* engine, guint purpose, guint hints) {
  if (!is_prose((ComposeEngine*)engine)) leave_field((ComposeEngine*)engine);
  parent()->set_content_type(engine, purpose, hints);
}

/* Applications send their text only to an engine that has asked for it. */
static void ask_for_surroundings(IBusEngine* engine) {
  ibus_engine_get_surrounding_text(engine, NULL, NULL, NULL);
}

static void focus_in(IBusEngine* engine) {
  ask_for_surroundings(engine);
  parent()->focus_in(engine);
}

static void focus_out(IBusEngine* engine) {
  leave_field((ComposeEngine*)engine);
  parent()->focus_out(engine);
}

static void disable(IBusEngine* engine) {
  leave_field((ComposeEngine*)engine);
  parent()->disable(engine);
}

static void reset(IBusEngine* engine) {
  lose_place((ComposeEngine*)engine);
  parent()->reset(engine);
}

static void candidate_clicked(IBusEngine* engine, guint index, guint button, guint state) {
  if (take_candidate((ComposeEngine*)engine, index)) return;
  if (!((ComposeEngine*)engine)->has_bar) parent()->candidate_clicked(engine, index, button, state);
}

static void finalize(GObject* object) {
  ComposeEngine* self = (ComposeEngine*)object;
  if (self->is_typing) completer_wipe();
  ec_suggestion_free(self->ghost);
  ec_suggestion_free(self->candidates);
  field_clear(&self->field);
  ((GObjectClass*)parent())->finalize(object);
}

static void compose_engine_init(ComposeEngine* self) { field_init(&self->field); }

static void compose_engine_class_init(ComposeEngineClass* own) {
  IBusEngineClass* engine = (IBusEngineClass*)own;
  engine->process_key_event = process_key_event;
  engine->set_surrounding_text = set_surrounding_text;
  engine->set_content_type = set_content_type;
  engine->enable = ask_for_surroundings;
  engine->disable = disable;
  engine->focus_in = focus_in;
  engine->focus_out = focus_out;
  engine->reset = reset;
  engine->candidate_clicked = candidate_clicked;
  ((GObjectClass*)own)->finalize = finalize;
}
