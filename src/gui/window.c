/* Every command is a named action, and update() alone decides what is shown and enabled. */
#include "config.h"

#include "gui/window.h"

#include "core/analysis/analysis.h"
#include "core/record/activity-list.h"
#include "core/record/installation.h"
#include "core/store/store.h"
#include "core/symbols/host.h"
#include "gui/alert.h"
#include "gui/comparison-window.h"
#include "gui/file-chooser.h"
#include "gui/recovery-offer.h"
#include "gui/result-view.h"
#include "gui/welcome-page.h"
#include "gui/wizard/launchpad.h"
#include "gui/wizard/modules-dialog.h"

#include <glib/gi18n.h>

#define MOUSE_BACK 8
#define MOUSE_FORWARD 9

struct _TlWindow {
  AdwApplicationWindow parent;
  GtkStack *stack;
  GtkWidget *welcome, *opening_page, *result_name, *switcher;
  GtkBox *notices;
  GtkRevealer *sidebar;
  TlLaunchpad *launchpad; /* NULL once the window is closed */
  TlResultView *result;
  GCancellable *opening;
};

G_DEFINE_FINAL_TYPE(TlWindow, tl_window, ADW_TYPE_APPLICATION_WINDOW)

static void enable(TlWindow *self, const char *name, bool enabled) {
  GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), name);
  g_simple_action_set_enabled(G_SIMPLE_ACTION(action), enabled);
}

static void update(TlWindow *self) {
  bool running = tl_launchpad_is_running(self->launchpad);
  GtkWidget *page = running         ? tl_launchpad_get_running_page(self->launchpad)
                    : self->opening ? self->opening_page
                    : self->result  ? GTK_WIDGET(self->result)
                                    : self->welcome;
  gtk_stack_set_visible_child(self->stack, page);
  bool showing = page == GTK_WIDGET(self->result);
  TlViewState *state = showing ? tl_result_view_state(self->result) : NULL;
  gtk_widget_set_visible(self->switcher, showing);
  gtk_window_set_title(GTK_WINDOW(self), showing ? tl_result_view_name(self->result) : "Tautline");
  enable(self, "new-activity", !running);
  enable(self, "back", showing && tl_view_state_can_go_back(state));
  enable(self, "forward", showing && tl_view_state_can_go_forward(state));
  enable(self, "page", showing);
  enable(self, "compare", showing);
  enable(self, "modules", showing);
  enable(self, "save-picture", showing);
  enable(self, "close-result", showing);
}

static void on_state_changed(TlWindow *self, unsigned changes) {
  if (changes & TL_CHANGED_HISTORY && self->launchpad)
    update(self);
}

static void offer_activities(TlWindow *self) {
  g_autoptr(GPtrArray) activities = tl_activity_list_read();
  gtk_revealer_set_reveal_child(self->sidebar, activities->len > 0);
}

static void set_result(TlWindow *self, TlResultView *result) {
  TlResultView *old = self->result;
  /* The views need the room, unless the user is going from result to result. */
  if (!result)
    offer_activities(self);
  else if (!old)
    gtk_revealer_set_reveal_child(self->sidebar, false);
  self->result = result;
  adw_view_switcher_set_stack(ADW_VIEW_SWITCHER(self->switcher),
                              result ? tl_result_view_stack(result) : NULL);
  if (result) {
    TlViewState *state = tl_result_view_state(result);
    const char *command = tl_view_state_run(state)->command;
    g_autofree char *tip = g_utf8_make_valid(command ? command : "", -1);
    gtk_label_set_text(GTK_LABEL(self->result_name), tl_result_view_name(result));
    gtk_widget_set_tooltip_text(self->result_name, tip);
    gtk_stack_add_child(self->stack, GTK_WIDGET(result));
    g_signal_connect_object(state, "changed", G_CALLBACK(on_state_changed), self,
                            G_CONNECT_SWAPPED);
  }
  update(self);
  if (old)
    gtk_stack_remove(self->stack, GTK_WIDGET(old));
}

static void open_in_thread(GTask *task, void *object, void *path, GCancellable *cancellable) {
  GError *error = NULL;
  TlRun *run = tl_store_open(path, &error);
  TlFrameId boundary = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(task), "boundary"));
  if (run && boundary)
    tl_analysis_move_boundary(run, tl_run_frame(run, boundary));
  if (run)
    g_task_return_pointer(task, run, (GDestroyNotify)tl_run_unref);
  else
    g_task_return_error(task, error);
}

static void on_opened(GObject *object, GAsyncResult *result, void *data) {
  TlWindow *self = TL_WINDOW(object);
  const char *path = g_task_get_task_data(G_TASK(result));
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = g_task_propagate_pointer(G_TASK(result), &error);
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) || !self->launchpad)
    return;
  g_clear_object(&self->opening);
  if (!run) {
    update(self);
    tl_alert_show(GTK_WIDGET(self), &(TlAlert){_("The File Could Not Be Opened"), error->message},
                  NULL, NULL);
    return;
  }
  set_result(self, tl_result_view_new(run, path));
  if (run->has_own_boundary)
    tl_view_state_set_page(tl_result_view_state(self->result), TL_PAGE_SPANS);
  tl_welcome_page_note_recent(path);
}

static void stop_opening(TlWindow *self) {
  g_cancellable_cancel(self->opening);
  g_clear_object(&self->opening);
}

/* The waits at boundary's line, unless that is 0, divide the spans. */
static void open_here(TlWindow *self, const char *path, TlFrameId boundary) {
  stop_opening(self);
  self->opening = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(self, self->opening, on_opened, NULL);
  g_task_set_task_data(task, g_canonicalize_filename(path, NULL), g_free);
  g_object_set_data(G_OBJECT(task), "boundary", GUINT_TO_POINTER(boundary));
  g_task_run_in_thread(task, open_in_thread);
  update(self);
}

static void open_as_stored(TlWindow *self, const char *path) {
  open_here(self, path, 0);
}

void tl_window_open(TlWindow *self, const char *path) {
  if (tl_launchpad_open_file(self->launchpad, path)) {
    offer_activities(self);
    return;
  }
  if (gtk_stack_get_visible_child(self->stack) != self->welcome) {
    self = tl_window_new(gtk_window_get_application(GTK_WINDOW(self)));
    gtk_window_present(GTK_WINDOW(self));
  }
  open_as_stored(self, path);
}

static void new_activity(GSimpleAction *action, GVariant *parameter, void *self) {
  tl_launchpad_new_activity(TL_WINDOW(self)->launchpad, NULL);
}

static void try_example(GSimpleAction *action, GVariant *parameter, void *self) {
  g_autoptr(GError) error = NULL;
  g_autofree char *example = tl_installation_example(&error);
  if (example)
    tl_launchpad_new_activity(TL_WINDOW(self)->launchpad, example);
  else
    tl_alert_show(self, &(TlAlert){_("The Example Is Missing"), error->message}, NULL, NULL);
}

static void on_file_chosen(GtkWidget *self, const char *path, void *data) {
  tl_window_open(TL_WINDOW(self), path);
}

static void choose_file(GSimpleAction *action, GVariant *parameter, void *self) {
  TlFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN, _("Open a Result or an Activity"),
                             .filter_name = _("Results and Activities"), .pattern = "*.tautline*"};
  tl_file_chooser_ask(self, &question, on_file_chosen, NULL);
}

static void open_path(GSimpleAction *action, GVariant *path, void *self) {
  tl_window_open(self, g_variant_get_bytestring(path));
}

static void cancel_opening(GSimpleAction *action, GVariant *parameter, void *self) {
  stop_opening(self);
  update(self);
}

static void close_result(GSimpleAction *action, GVariant *parameter, void *self) {
  if (gtk_application_get_windows(gtk_window_get_application(self))->next)
    gtk_window_close(self);
  else
    set_result(self, NULL);
}

static void reopen(TlWindow *self) {
  if (self->result)
    open_as_stored(self, tl_result_view_path(self->result));
}

static void choose_modules(GSimpleAction *action, GVariant *parameter, void *self) {
  GtkWindow *dialog = tl_modules_dialog_new(self, tl_result_view_path(TL_WINDOW(self)->result));
  g_signal_connect_object(dialog, "changed", G_CALLBACK(reopen), self, G_CONNECT_SWAPPED);
  gtk_window_present(dialog);
}

static void save_picture(GSimpleAction *action, GVariant *parameter, void *self) {
  tl_result_view_save_picture(TL_WINDOW(self)->result);
}

static void go_back(GSimpleAction *action, GVariant *parameter, void *self) {
  tl_view_state_go_back(tl_result_view_state(TL_WINDOW(self)->result));
}

static void go_forward(GSimpleAction *action, GVariant *parameter, void *self) {
  tl_view_state_go_forward(tl_result_view_state(TL_WINDOW(self)->result));
}

static void compare(GSimpleAction *action, GVariant *parameter, void *self) {
  TlResultView *result = TL_WINDOW(self)->result;
  tl_comparison_window_ask(self, tl_result_view_state(result), tl_result_view_name(result));
}

static void go_to_page(GSimpleAction *action, GVariant *name, void *self) {
  adw_view_stack_set_visible_child_name(tl_result_view_stack(TL_WINDOW(self)->result),
                                        g_variant_get_string(name, NULL));
}

/* Views read a run from other threads, so it is opened anew instead of changed. */
static void divide_spans(GSimpleAction *action, GVariant *frame, void *window) {
  TlWindow *self = window;
  if (self->result)
    open_here(self, tl_result_view_path(self->result), g_variant_get_uint32(frame));
}

static const GActionEntry actions[] = {
    {"divide-spans", divide_spans, "u"},
    {"new-activity", new_activity},
    {"example", try_example},
    {"open", choose_file},
    {"open-path", open_path, "ay"},
    {"cancel-opening", cancel_opening},
    {"close-result", close_result},
    {"modules", choose_modules},
    {"save-picture", save_picture},
    {"back", go_back},
    {"forward", go_forward},
    {"page", go_to_page, "s"},
    {"compare", compare},
};

static gboolean on_drop(TlWindow *self, const GValue *value) {
  bool taken = false;
  for (const GSList *file = g_value_get_boxed(value); file; file = file->next)
    if (g_file_peek_path(file->data)) {
      tl_window_open(self, g_file_peek_path(file->data));
      taken = true;
    }
  return taken;
}

static void on_button(GtkGestureSingle *gesture, int count, double x, double y,
                      GActionGroup *self) {
  unsigned button = gtk_gesture_single_get_current_button(gesture);
  if (button == MOUSE_BACK || button == MOUSE_FORWARD)
    g_action_group_activate_action(self, button == MOUSE_BACK ? "back" : "forward", NULL);
}

static void add_controllers(TlWindow *self) {
  GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
  GtkEventController *click = g_object_new(GTK_TYPE_GESTURE_CLICK, "button", 0, "propagation-phase",
                                           GTK_PHASE_CAPTURE, NULL);
  g_signal_connect(click, "pressed", G_CALLBACK(on_button), self);
  gtk_widget_add_controller(GTK_WIDGET(self), click);
}

static void dispose(GObject *object) {
  TlWindow *self = TL_WINDOW(object);
  stop_opening(self);
  if (self->launchpad)
    g_signal_handlers_disconnect_by_data(self->launchpad, self);
  g_clear_object(&self->launchpad);
  G_OBJECT_CLASS(tl_window_parent_class)->dispose(object);
}

static void tl_window_class_init(TlWindowClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  g_type_ensure(TL_TYPE_WELCOME_PAGE);
  gtk_widget_class_set_template_from_resource(widget, "/org/tautline/Tautline/ui/window.ui");
  gtk_widget_class_bind_template_child(widget, TlWindow, stack);
  gtk_widget_class_bind_template_child(widget, TlWindow, welcome);
  gtk_widget_class_bind_template_child(widget, TlWindow, opening_page);
  gtk_widget_class_bind_template_child(widget, TlWindow, result_name);
  gtk_widget_class_bind_template_child(widget, TlWindow, switcher);
  gtk_widget_class_bind_template_child(widget, TlWindow, notices);
  gtk_widget_class_bind_template_child(widget, TlWindow, sidebar);
}

static void tl_window_init(TlWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  g_autoptr(GPropertyAction) sidebar =
      g_property_action_new("sidebar", self->sidebar, "reveal-child");
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(sidebar));
  add_controllers(self);

  self->launchpad = tl_launchpad_new(GTK_WINDOW(self));
  gtk_stack_add_child(self->stack, tl_launchpad_get_running_page(self->launchpad));
  gtk_revealer_set_child(self->sidebar, tl_launchpad_get_sidebar(self->launchpad));
  g_signal_connect_swapped(self->launchpad, "notify::running", G_CALLBACK(update), self);
  g_signal_connect_swapped(self->launchpad, "open-result", G_CALLBACK(open_as_stored), self);
  set_result(self, NULL);
}

TlWindow *tl_window_new(GtkApplication *application) {
  bool first = !gtk_application_get_windows(application);
  TlWindow *self = g_object_new(TL_TYPE_WINDOW, "application", application, NULL);
  /* A sandbox cannot see the host's shared memory, where part of a lost run is. */
  if (first && !tl_host_is_apart()) {
    GtkWidget *offer = tl_recovery_offer_new();
    g_signal_connect_swapped(offer, "recovered", G_CALLBACK(tl_window_open), self);
    gtk_box_append(self->notices, offer);
  }
  return self;
}
