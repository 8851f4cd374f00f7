/* Holds the wizard's activity, and inspects it again after every change. */
#include "gui/wizard/draft.h"

#include "core/record/shell-words.h"

struct _TlDraft {
  GObject parent_instance;
  TlActivity *activity;
  char *typed[TL_N_TYPED];
  GError *typed_errors[TL_N_TYPED];
  char *last_result;
  char *last_program; /* the one that last_result is of */
  GCancellable *inspecting;
  TlInspection *inspection;
};

G_DEFINE_FINAL_TYPE(TlDraft, tl_draft, G_TYPE_OBJECT)

static char ***words_of(TlDraft *self, TlTyped which) {
  return which == TL_TYPED_ARGUMENTS ? &self->activity->arguments : &self->activity->environment;
}

static void forget_inspection(TlDraft *self) {
  g_cancellable_cancel(self->inspecting);
  g_clear_object(&self->inspecting);
  g_clear_pointer(&self->inspection, tl_inspection_free);
}

static void on_inspected(GObject *source, GAsyncResult *result, void *data) {
  TlInspection *inspection = tl_inspection_finish(result);
  if (inspection == NULL) /* cancelled, so the draft may be gone */
    return;
  g_autoptr(TlDraft) self = g_object_ref(data);
  self->inspection = inspection;
  g_signal_emit_by_name(self, "inspected");
}

void tl_draft_changed(TlDraft *self) {
  forget_inspection(self);
  self->inspecting = g_cancellable_new();
  bool same_program = g_strcmp0(self->last_program, self->activity->program) == 0;
  tl_inspection_start(self->activity, same_program ? self->last_result : NULL, self->inspecting,
                      on_inspected, self);
  g_signal_emit_by_name(self, "changed");
}

TlDraft *tl_draft_new(const TlActivity *activity, const char *last_result) {
  TlDraft *self = g_object_new(TL_TYPE_DRAFT, NULL);
  self->activity = tl_activity_copy(activity);
  self->last_result = g_strdup(last_result);
  self->last_program = g_strdup(activity->program);
  for (TlTyped which = 0; which < TL_N_TYPED; which++)
    self->typed[which] = tl_shell_words_join((const char *const *)*words_of(self, which));
  tl_draft_changed(self);
  return self;
}

TlActivity *tl_draft_get_activity(TlDraft *self) {
  return self->activity;
}

void tl_draft_set_typed(TlDraft *self, TlTyped which, const char *text) {
  char *copy = g_strdup(text);
  g_free(self->typed[which]);
  self->typed[which] = copy;
  g_clear_error(&self->typed_errors[which]);
  char **words = tl_shell_words_split(copy, &self->typed_errors[which]);
  g_strfreev(*words_of(self, which));
  *words_of(self, which) = words != NULL ? words : g_new0(char *, 1);
  tl_draft_changed(self);
}

const char *tl_draft_get_typed(TlDraft *self, TlTyped which) {
  return self->typed[which];
}

const GError *tl_draft_get_typed_error(TlDraft *self, TlTyped which) {
  return self->typed_errors[which];
}

void tl_draft_use_script(TlDraft *self, const char *path) {
  TlActivity *activity = self->activity;
  tl_activity_set_text(&activity->launcher, path);
  activity->launcher_of_interest = false;
  g_clear_pointer(&activity->input, g_free);
  g_clear_pointer(&activity->output, g_free);
  g_clear_pointer(&activity->errors, g_free);
  activity->append_output = activity->append_errors = activity->errors_to_output = false;
  tl_draft_changed(self);
}

const TlInspection *tl_draft_get_inspection(TlDraft *self) {
  return self->inspection;
}

static void tl_draft_finalize(GObject *object) {
  TlDraft *self = TL_DRAFT(object);
  forget_inspection(self);
  for (TlTyped which = 0; which < TL_N_TYPED; which++) {
    g_free(self->typed[which]);
    g_clear_error(&self->typed_errors[which]);
  }
  g_free(self->last_result);
  g_free(self->last_program);
  tl_activity_free(self->activity);
  G_OBJECT_CLASS(tl_draft_parent_class)->finalize(object);
}

static void tl_draft_class_init(TlDraftClass *class) {
  G_OBJECT_CLASS(class)->finalize = tl_draft_finalize;
  g_signal_new("changed", TL_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("inspected", TL_TYPE_DRAFT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void tl_draft_init(TlDraft *self) {}
