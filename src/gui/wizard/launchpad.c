/* Takes an activity from the wizard or the sidebar, through the questions, to a result. */
#include "config.h"

#include "gui/wizard/launchpad.h"

#include "core/record/activity-file.h"
#include "core/record/activity-list.h"
#include "core/record/program-file.h"
#include "gui/alert.h"
#include "gui/wizard/consent.h"
#include "gui/wizard/running-page.h"
#include "gui/wizard/sidebar.h"
#include "gui/wizard/wizard.h"

#include <glib/gi18n.h>

struct _TlLaunchpad {
  GObject parent_instance;
  GtkWindow *window;
  TlRunningPage *running_page;
  TlSidebar *sidebar;
  GSimpleActionGroup *actions;
  TlRecording *recording; /* while it runs */
  bool closing;           /* the window closes when the recording has finished */
};

enum {
  PROP_RUNNING = 1,
};

G_DEFINE_FINAL_TYPE(TlLaunchpad, tl_launchpad, G_TYPE_OBJECT)

static void complain(void *asker, const char *heading, const GError *error) {
  tl_alert_show(asker, &(TlAlert){heading, error->message}, NULL, NULL);
}

static void update_actions(TlLaunchpad *self, bool has_output) {
  GActionMap *map = G_ACTION_MAP(self->actions);
  g_object_set(g_action_map_lookup_action(map, "run"), "enabled", self->recording == NULL, NULL);
  g_object_set(g_action_map_lookup_action(map, "show-output"), "enabled", has_output, NULL);
}

static void show_with_output(TlLaunchpad *self, const char *heading, const char *body) {
  GtkWidget *output = tl_running_page_copy_output(self->running_page);
  if (output != NULL)
    gtk_widget_set_size_request(output, 560, 240);
  tl_alert_show(GTK_WIDGET(self->window), &(TlAlert){heading, body, output}, NULL, NULL);
}

static void on_recording_finished(TlLaunchpad *self) {
  g_autoptr(TlRecording) recording = g_steal_pointer(&self->recording);
  const GError *error = tl_recording_get_error(recording);
  if (self->closing && error == NULL) {
    gtk_window_close(self->window);
    return;
  }
  self->closing = false;
  update_actions(self, true);
  tl_sidebar_refresh(self->sidebar);
  g_object_notify(G_OBJECT(self), "running");
  if (error != NULL) {
    show_with_output(self, _("The Run Has No Result"), error->message);
    return;
  }
  g_signal_emit_by_name(self, "open-result", tl_recording_get_result(recording));
  /* A program that refused its arguments leaves a sound result, which explains nothing. */
  int status = tl_recording_get_progress(recording)->exit_status;
  if (status > 0) {
    g_autofree char *body = g_strdup_printf(
        _("It ended with status %d. The result shows what it did until then."), status);
    show_with_output(self, _("The Program Reported a Failure"), body);
  }
}

static bool start(TlLaunchpad *self, const TlActivity *activity, const char *path, GError **error) {
  if (self->recording != NULL) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_BUSY,
                        _("Another program is being recorded in this window. The activity is "
                          "saved: run it from the sidebar afterwards."));
    return false;
  }
  g_autofree char *result = tl_activity_list_new_result(path, error);
  self->recording = result != NULL ? tl_recording_start(activity, result, error) : NULL;
  if (self->recording == NULL)
    return false;
  tl_running_page_watch(self->running_page, self->recording, activity);
  g_signal_connect_object(self->recording, "finished", G_CALLBACK(on_recording_finished), self,
                          G_CONNECT_SWAPPED);
  update_actions(self, false);
  g_object_notify(G_OBJECT(self), "running");
  return true;
}

static void trust_and_start(GtkWidget *asker, const TlActivity *activity, const char *path,
                            void *owner) {
  g_autoptr(GError) error = NULL;
  if (!tl_activity_list_trust(path, activity, &error) || !start(owner, activity, path, &error))
    complain(asker, _("Cannot Run the Activity"), error);
}

/* Closes the wizard only once its work is safe. Returns the activity's file. */
static char *keep(TlLaunchpad *self, GtkWidget *wizard, const TlActivity *activity,
                  const char *path) {
  g_autoptr(GError) error = NULL;
  char *saved = tl_activity_list_save(activity, path, &error);
  if (saved == NULL) {
    complain(wizard, _("Cannot Save the Activity"), error);
    return NULL;
  }
  gtk_window_destroy(GTK_WINDOW(wizard));
  tl_sidebar_refresh(self->sidebar);
  return saved;
}

static void save(GtkWidget *wizard, const TlActivity *activity, const char *path, void *owner) {
  g_free(keep(owner, wizard, activity, path));
}

static void save_and_start(GtkWidget *wizard, const TlActivity *activity, const char *path,
                           void *owner) {
  TlLaunchpad *self = owner;
  g_autofree char *saved = keep(self, wizard, activity, path);
  g_autoptr(GError) error = NULL;
  if (saved != NULL && !start(self, activity, saved, &error))
    complain(self->window, _("Cannot Run the Activity"), error);
}

static void on_wizard_finished(TlLaunchpad *self, const TlActivity *activity, gboolean record,
                               TlWizard *wizard) {
  /* Saving makes an activity trusted, and the wizard need not have shown all of it. */
  TlConsent questions = record ? TL_CONSENT_REPLACE : 0;
  if (g_object_get_data(G_OBJECT(wizard), "untrusted") != NULL)
    questions |= TL_CONSENT_TRUST;
  tl_consent_ask(GTK_WIDGET(wizard), questions, activity, tl_wizard_get_path(wizard),
                 record ? save_and_start : save, self);
}

static char *newest_result(const char *path) {
  g_autoptr(GPtrArray) activities = tl_activity_list_read();
  for (unsigned i = 0; i < activities->len; i++) {
    const TlListedActivity *listed = activities->pdata[i];
    if (g_str_equal(listed->path, path))
      return g_strdup(listed->results[0]);
  }
  return NULL;
}

static void open_wizard(TlLaunchpad *self, const TlActivity *activity, const char *path) {
  g_autofree char *result = path != NULL ? newest_result(path) : NULL;
  TlWizard *wizard = tl_wizard_new(self->window, activity, path, result);
  bool untrusted = path != NULL && !tl_activity_list_is_trusted(path, activity);
  g_object_set_data(G_OBJECT(wizard), "untrusted", GINT_TO_POINTER(untrusted));
  g_signal_connect_object(wizard, "finished", G_CALLBACK(on_wizard_finished), self,
                          G_CONNECT_SWAPPED);
  gtk_window_present(GTK_WINDOW(wizard));
}

void tl_launchpad_new_activity(TlLaunchpad *self, const char *program) {
  g_autoptr(TlActivity) activity = tl_activity_new();
  tl_activity_set_text(&activity->program, program);
  open_wizard(self, activity, NULL);
}

static TlActivity *load(TlLaunchpad *self, const char *path) {
  g_autoptr(GError) error = NULL;
  TlActivity *activity = tl_activity_file_load(path, &error);
  if (activity == NULL)
    complain(self->window, _("Cannot Read the Activity"), error);
  return activity;
}

static void activate_new(GSimpleAction *action, GVariant *parameter, void *self) {
  tl_launchpad_new_activity(self, NULL);
}

static void activate_edit(GSimpleAction *action, GVariant *parameter, void *self) {
  const char *path = g_variant_get_bytestring(parameter);
  g_autoptr(TlActivity) activity = load(self, path);
  if (activity != NULL)
    open_wizard(self, activity, path);
}

static void activate_run(GSimpleAction *action, GVariant *parameter, void *self) {
  const char *path = g_variant_get_bytestring(parameter);
  g_autoptr(TlActivity) activity = load(self, path);
  if (activity == NULL)
    return;
  TlConsent trust = tl_activity_list_is_trusted(path, activity) ? 0 : TL_CONSENT_TRUST;
  tl_consent_ask(GTK_WIDGET(TL_LAUNCHPAD(self)->window), trust | TL_CONSENT_REPLACE, activity, path,
                 trust_and_start, self);
}

static void activate_open_result(GSimpleAction *action, GVariant *parameter, void *self) {
  g_signal_emit_by_name(self, "open-result", g_variant_get_bytestring(parameter));
}

static void activate_show_output(GSimpleAction *action, GVariant *parameter, void *self) {
  show_with_output(self, _("Output of the Last Run"), "");
}

gboolean tl_launchpad_open_file(TlLaunchpad *self, const char *path) {
  if (g_str_has_suffix(path, TL_ACTIVITY_SUFFIX)) {
    g_autoptr(GError) error = NULL;
    g_autoptr(TlActivity) activity = tl_activity_file_load(path, &error);
    if (activity != NULL && tl_activity_list_add(path, &error))
      tl_alert_toast(GTK_WIDGET(self->sidebar), _("Activity added to the sidebar"));
    else
      complain(self->window, _("Cannot Read the Activity"), error);
    tl_sidebar_refresh(self->sidebar);
    return TRUE;
  }
  /* By content: some file systems mark every file as runnable, results included. */
  g_autoptr(TlProgramFile) file = tl_program_file_read(path);
  bool program = file->kind == TL_PROGRAM_ELF || file->kind == TL_PROGRAM_SCRIPT;
  /* A bare name would be looked for on PATH, and might find another program. */
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  if (program)
    tl_launchpad_new_activity(self, absolute);
  return program;
}

static void on_close_answered(GtkWidget *window, unsigned choice, void *data) {
  g_autoptr(TlLaunchpad) self = data;
  if (choice == 0)
    return;
  self->closing = true;
  if (self->recording != NULL)
    tl_recording_stop(self->recording);
  else /* it ended while the question was open */
    gtk_window_close(GTK_WINDOW(window));
}

static gboolean on_close_request(TlLaunchpad *self) {
  /* Closing again does not wait: the recorder finishes the result by itself. */
  if (self->recording == NULL || self->closing)
    return FALSE;
  TlAlert alert = {
      .heading = _("Stop the Program and Close?"),
      .body = _("The run so far is kept, and will be listed with its activity."),
      .choices = {{_("_Keep Recording")}, {_("_Stop and Close"), ADW_RESPONSE_DESTRUCTIVE}},
  };
  tl_alert_show(GTK_WIDGET(self->window), &alert, on_close_answered, g_object_ref(self));
  return TRUE;
}

TlLaunchpad *tl_launchpad_new(GtkWindow *window) {
  static const GActionEntry entries[] = {
      {"new", activate_new},
      {"edit", activate_edit, "ay"},
      {"run", activate_run, "ay"},
      {"open-result", activate_open_result, "ay"},
      {"show-output", activate_show_output},
  };
  TlLaunchpad *self = g_object_new(TL_TYPE_LAUNCHPAD, NULL);
  self->window = window;
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  update_actions(self, false);
  gtk_widget_insert_action_group(GTK_WIDGET(window), "launchpad", G_ACTION_GROUP(self->actions));
  g_signal_connect_object(window, "close-request", G_CALLBACK(on_close_request), self,
                          G_CONNECT_SWAPPED);
  return self;
}

GtkWidget *tl_launchpad_get_running_page(TlLaunchpad *self) {
  return GTK_WIDGET(self->running_page);
}

GtkWidget *tl_launchpad_get_sidebar(TlLaunchpad *self) {
  return GTK_WIDGET(self->sidebar);
}

gboolean tl_launchpad_is_running(TlLaunchpad *self) {
  return self->recording != NULL;
}

static void tl_launchpad_get_property(GObject *object, unsigned id, GValue *value,
                                      GParamSpec *spec) {
  g_value_set_boolean(value, tl_launchpad_is_running(TL_LAUNCHPAD(object)));
}

static void tl_launchpad_finalize(GObject *object) {
  TlLaunchpad *self = TL_LAUNCHPAD(object);
  g_clear_object(&self->recording);
  g_object_unref(self->running_page);
  g_object_unref(self->sidebar);
  g_object_unref(self->actions);
  G_OBJECT_CLASS(tl_launchpad_parent_class)->finalize(object);
}

static void tl_launchpad_class_init(TlLaunchpadClass *class) {
  GObjectClass *object_class = G_OBJECT_CLASS(class);
  object_class->get_property = tl_launchpad_get_property;
  object_class->finalize = tl_launchpad_finalize;
  g_object_class_install_property(
      object_class, PROP_RUNNING,
      g_param_spec_boolean("running", NULL, NULL, FALSE, G_PARAM_READABLE));
  g_signal_new("open-result", TL_TYPE_LAUNCHPAD, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void tl_launchpad_init(TlLaunchpad *self) {
  self->running_page = g_object_ref_sink(g_object_new(TL_TYPE_RUNNING_PAGE, NULL));
  self->sidebar = g_object_ref_sink(g_object_new(TL_TYPE_SIDEBAR, NULL));
  self->actions = g_simple_action_group_new();
}
