/* Text and weights are found on worker threads, the text first, as weights take a pass over all
 * waits. */
#include "config.h"

#include "gui/source/frame-pane.h"

#include "core/analysis/profile/sites.h"
#include "core/model/names.h"
#include "core/source/remap.h"
#include "gui/alert.h"
#include "gui/banner.h"
#include "gui/file-chooser.h"
#include "gui/source/caption.h"
#include "gui/source/code-view.h"
#include "gui/source/editor.h"

#include <glib/gi18n.h>
#include <inttypes.h>

struct _TlFramePane {
  GtkBox parent;
  TlViewState *state;
  TlStackId stack;
  TlFrameId frame;
  TlListing *listing;
  GCancellable *loading;
  GtkLabel *function, *location, *nothing;
  TlBanner *banner;
  GtkWidget *locate_button, *caller_button;
  TlCodeView *code;
};

G_DEFINE_FINAL_TYPE(TlFramePane, tl_frame_pane, GTK_TYPE_BOX)

static unsigned caller_wanted_signal;

typedef struct {
  TlRun *run;
  TlStackId stack;
  TlFrameId frame;
  TlProfileQuery *query;
  TlListing *listing; /* or NULL */
} Job;

static const TlFrame *shown_frame(TlFramePane *self) {
  return tl_run_frame(tl_view_state_run(self->state), self->frame);
}

static void free_job(void *data) {
  Job *job = data;
  tl_run_unref(job->run);
  tl_profile_query_free(job->query);
  g_clear_pointer(&job->listing, tl_listing_unref);
  g_free(job);
}

static void start_job(TlFramePane *self, GTaskThreadFunc work, GAsyncReadyCallback done) {
  TlProfileQuery query = tl_view_state_query(self->state);
  Job job = {tl_run_ref(tl_view_state_run(self->state)), self->stack, self->frame,
             tl_profile_query_copy(&query), self->listing ? tl_listing_ref(self->listing) : NULL};
  /* The task holds no reference to the pane, which cancels it when disposed. */
  g_autoptr(GTask) task = g_task_new(NULL, self->loading, done, self);
  g_task_set_task_data(task, g_memdup2(&job, sizeof job), free_job);
  g_task_run_in_thread(task, work);
}

static void weigh(GTask *task, void *object, void *data, GCancellable *cancellable) {
  const Job *job = data;
  GArray *lines =
      tl_sites_lines(job->run, job->query, tl_listing_locate, job->listing, cancellable);
  g_task_return_pointer(task, lines, lines ? (GDestroyNotify)g_array_unref : NULL);
}

static void on_weighed(GObject *object, GAsyncResult *result, void *self) {
  g_autoptr(GArray) lines = g_task_propagate_pointer(G_TASK(result), NULL);
  if (lines)
    tl_code_view_set_weights(TL_FRAME_PANE(self)->code, lines);
}

static const char *choose_note(TlFramePane *self) {
  if (!self->listing->is_source)
    return _("Machine code, with the call marked");
  if (!self->listing->path)
    return _("Source kept in the result");
  const TlRun *run = tl_view_state_run(self->state);
  bool optimised = false;
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++)
    optimised |= tl_run_frame(run, id)->inlined &&
                 tl_run_frame(run, id)->module == shown_frame(self)->module;
  return optimised ? _("Optimised code: lines may be slightly off") : NULL;
}

static void show_listing(TlFramePane *self, TlListing *listing, const char *otherwise) {
  g_clear_pointer(&self->listing, tl_listing_unref);
  self->listing = listing;
  const TlListing shown = listing ? *listing : (TlListing){0};
  if (shown.changed)
    tl_banner_show(self->banner, TL_SEVERITY_WARNING,
                   _("This file has changed since the run, so lines may be wrong."));
  else
    tl_banner_show(self->banner, TL_SEVERITY_INFO, shown.no_source);
  gtk_widget_set_visible(self->locate_button, shown_frame(self)->file != NULL);
  gtk_widget_set_visible(self->caller_button, shown.caller != 0);

  GtkWidget *widget = GTK_WIDGET(self);
  gtk_widget_action_set_enabled(widget, "code.search", shown.text != NULL);
  gtk_widget_action_set_enabled(widget, "code.copy-location", listing != NULL);
  gtk_widget_action_set_enabled(widget, "code.edit", shown.path != NULL);
  gtk_label_set_text(self->nothing, otherwise ? otherwise : "");
  gtk_widget_set_visible(GTK_WIDGET(self->nothing), !shown.text);
  gtk_widget_set_visible(GTK_WIDGET(self->code), shown.text != NULL);
  if (shown.text)
    tl_code_view_show(self->code, listing, shown_frame(self)->file, choose_note(self));
  if (shown.text)
    start_job(self, weigh, on_weighed);
}

static void list(GTask *task, void *object, void *data, GCancellable *cancellable) {
  const Job *job = data;
  g_task_return_pointer(task, tl_listing_new(job->run, job->stack, job->frame),
                        (GDestroyNotify)tl_listing_unref);
}

static void on_listed(GObject *object, GAsyncResult *result, void *self) {
  TlListing *listing = g_task_propagate_pointer(G_TASK(result), NULL);
  if (listing)
    show_listing(self, listing, listing->no_code);
}

static void stop_loading(TlFramePane *self) {
  g_cancellable_cancel(self->loading);
  g_clear_object(&self->loading);
}

static void name_frame(TlFramePane *self) {
  const TlRun *run = tl_view_state_run(self->state);
  const TlFrame *frame = shown_frame(self);
  const char *path = frame->file ? frame->file : tl_run_module(run, frame->module)->path;
  g_autofree char *function = tl_run_function_name(run, self->frame);
  g_autofree char *location = tl_run_location_name(run, self->frame);
  g_autofree char *full_name = frame->full_name ? g_utf8_make_valid(frame->full_name, -1) : NULL;
  g_autofree char *full_path = path ? g_filename_display_name(path) : NULL;
  g_object_set(self->function, "label", function, "tooltip-text", full_name, "visible",
               frame->function != NULL, NULL);
  g_object_set(self->location, "label", self->frame ? location : "", "tooltip-text", full_path,
               NULL);
}

void tl_frame_pane_show(TlFramePane *self, TlStackId stack, TlFrameId frame) {
  stop_loading(self);
  self->loading = g_cancellable_new();
  self->stack = stack;
  self->frame = frame;
  name_frame(self);
  start_job(self, list, on_listed);
}

void tl_frame_pane_show_nothing(TlFramePane *self, const char *reason) {
  stop_loading(self);
  self->frame = 0;
  name_frame(self);
  show_listing(self, NULL, reason);
}

static void on_located(GtkWidget *asker, const char *path, void *data) {
  TlFramePane *self = TL_FRAME_PANE(asker);
  g_autoptr(GError) error = NULL;
  if (!shown_frame(self)->file)
    return;
  if (tl_remap_remember(shown_frame(self)->file, path, &error))
    tl_view_state_reload_sources(self->state);
  else
    tl_alert_toast(asker, error->message);
}

static void locate(TlFramePane *self) {
  g_autofree char *name = g_filename_display_basename(shown_frame(self)->file);
  g_autofree char *title = g_strdup_printf(_("Locate “%s”"), name);
  TlFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN, title};
  tl_file_chooser_ask(GTK_WIDGET(self), &question, on_located, NULL);
}

static void on_state_changed(TlFramePane *self, unsigned changes) {
  if (changes & TL_CHANGED_SOURCE_FILES && self->frame)
    tl_frame_pane_show(self, self->stack, self->frame);
}

static void want_caller(TlFramePane *self) {
  g_signal_emit(self, caller_wanted_signal, 0, self->listing->caller);
}

static void search(GtkWidget *widget, const char *action, GVariant *parameter) {
  tl_code_view_start_search(TL_FRAME_PANE(widget)->code);
}

static void copy_location(GtkWidget *widget, const char *action, GVariant *parameter) {
  TlFramePane *self = TL_FRAME_PANE(widget);
  const TlFrame *frame = shown_frame(self);
  const char *path = self->listing->path ? self->listing->path : frame->file;
  g_autofree char *shown = path ? g_filename_display_name(path) : NULL;
  g_autofree char *location = path ? g_strdup_printf("%s:%" PRIu32, shown, frame->line)
                                   : g_strdup(gtk_label_get_text(self->location));
  /* A line break would run whatever came before it, if this were pasted into a terminal. */
  gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), g_strdelimit(location, "\r\n\033", ' '));
  tl_alert_toast(widget, _("Location copied"));
}

static void edit(GtkWidget *widget, const char *action, GVariant *parameter) {
  const TlListing *listing = TL_FRAME_PANE(widget)->listing;
  g_autoptr(GError) error = NULL;
  if (!tl_editor_open(widget, listing->path, listing->line, &error))
    tl_alert_toast(widget, error->message);
}

static void add_tool(GtkWidget *bar, const char *icon, const char *label, const char *action) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", label,
                                   "action-name", action, "has-frame", false, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_box_append(GTK_BOX(bar), button);
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(TL_FRAME_PANE(widget)->code));
}

static void dispose(GObject *object) {
  TlFramePane *self = TL_FRAME_PANE(object);
  stop_loading(self);
  g_clear_pointer(&self->listing, tl_listing_unref);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tl_frame_pane_parent_class)->dispose(object);
}

static void tl_frame_pane_class_init(TlFramePaneClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  widget->grab_focus = grab_focus;
  caller_wanted_signal = g_signal_new("caller-wanted", TL_TYPE_FRAME_PANE, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  gtk_widget_class_install_action(widget, "code.search", NULL, search);
  gtk_widget_class_install_action(widget, "code.copy-location", NULL, copy_location);
  gtk_widget_class_install_action(widget, "code.edit", NULL, edit);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_f, GDK_CONTROL_MASK, "code.search", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_c, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                      "code.copy-location", NULL);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_e, GDK_CONTROL_MASK, "code.edit", NULL);
}

static void tl_frame_pane_init(TlFramePane *self) {
  GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class(bar, "location-bar");
  self->function = tl_caption_add(bar, NULL, "heading");
  self->location = tl_caption_add(bar, NULL, NULL);
  gtk_widget_set_hexpand(GTK_WIDGET(self->location), true);
  add_tool(bar, "system-search-symbolic", _("Search"), "code.search");
  add_tool(bar, "edit-copy-symbolic", _("Copy Location"), "code.copy-location");
  add_tool(bar, "document-edit-symbolic", _("Open in Editor"), "code.edit");
  gtk_box_append(GTK_BOX(self), bar);

  self->banner = tl_banner_new();
  self->locate_button = tl_banner_add_button(self->banner, _("Locate…"), G_CALLBACK(locate), self);
  self->caller_button =
      tl_banner_add_button(self->banner, _("Show Caller"), G_CALLBACK(want_caller), self);
  gtk_widget_set_tooltip_text(self->caller_button, _("Go to the nearest caller that has source"));
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->banner));

  self->nothing = g_object_new(GTK_TYPE_LABEL, "wrap", true, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                               "justify", GTK_JUSTIFY_CENTER, "vexpand", true, "visible", false,
                               "css-classes", (const char *[]){"dim-label", "nothing", NULL}, NULL);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->nothing));
}

TlFramePane *tl_frame_pane_new(TlViewState *state, const char *name) {
  TlFramePane *self =
      g_object_new(TL_TYPE_FRAME_PANE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->state = g_object_ref(state);
  self->code = tl_code_view_new(name);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->code));
  g_signal_connect_object(state, "changed", G_CALLBACK(on_state_changed), self, G_CONNECT_SWAPPED);
  return self;
}
