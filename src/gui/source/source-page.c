/* Turns the view state's request into stops, and hands them to one side or two. */
#include "config.h"

#include "gui/source/source-page.h"

#include "core/model/names.h"
#include "gui/source/caption.h"
#include "gui/source/pair-list.h"
#include "gui/source/side.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _TlSourcePage {
  GtkBox parent;
  TlViewState *state;
  TlRun *run;
  TlSelection shown; /* what the buttons lead on from; never a bar */
  bool stale;
  GCancellable *finding;
  GtkLabel *kind, *title, *details;
  GtkWidget *creation_button, *transition_button, *timeline_button;
  TlPairList *pairs;
  GtkStack *body;
  TlSide *signalling, *receiving, *single;
};

G_DEFINE_FINAL_TYPE(TlSourcePage, tl_source_page, GTK_TYPE_BOX)

static void offer(TlSourcePage *self, GtkWidget *button, TlSourceView view, bool wanted) {
  const char *reason = tl_selection_why_not(&self->shown, self->run, view);
  g_object_set(button, "visible", wanted, "sensitive", !reason, "tooltip-text", reason, NULL);
}

static void set_heading(TlSourcePage *self, TlSourceView view, const char *title,
                        const char *details) {
  gtk_label_set_text(self->kind, view == TL_SOURCE_CREATION   ? _("Creation Source View")
                                 : view == TL_SOURCE_LOCATION ? _("Source View")
                                                              : _("Transition Source View"));
  gtk_label_set_text(self->title, title);
  gtk_label_set_text(self->details, details);
  offer(self, self->creation_button, TL_SOURCE_CREATION, view != TL_SOURCE_CREATION);
  offer(self, self->transition_button, TL_SOURCE_TRANSITION,
        view == TL_SOURCE_CREATION && self->shown.object);
  gtk_widget_set_sensitive(self->timeline_button, self->shown.kind != TL_SELECTED_NOTHING);
}

static char *describe_object(const TlRun *run, TlObjectId id) {
  const TlObject *object = tl_run_object(run, id);
  g_autofree char *impact = tl_time_format(object->impact);
  g_autofree char *wait = tl_time_format(object->wait_time);
  /* Translators: a type such as "Mutex", and two times. */
  return g_strdup_printf(_("%s · %s of impact and %s of waiting in the whole run"),
                         tl_term_label(TL_TERMS_OBJECT_TYPE, object->type), impact, wait);
}

static void show_single(TlSourcePage *self, const TlLife *life) {
  gtk_stack_set_visible_child_name(self->body, "single");
  tl_side_show(self->single, life);
}

static void show_creation(TlSourcePage *self) {
  TlThreadId id = tl_selection_created_thread(&self->shown, self->run);
  TlObjectId object = self->shown.object;
  const TlThread *thread = tl_run_thread(self->run, id);
  g_autofree char *lifetime = tl_time_format(thread->end - thread->start);
  g_autofree char *title =
      id ? tl_run_thread_name(self->run, id) : tl_run_object_name(self->run, object);
  g_autofree char *details = id ? g_strdup_printf(_("Thread · lived for %s"), lifetime)
                                : describe_object(self->run, object);
  set_heading(self, TL_SOURCE_CREATION, title, details);
  TlLife life = id ? tl_life_of_thread(self->run, id) : tl_life_of_object(self->run, object);
  show_single(self, &life);
}

static void show_location(TlSourcePage *self) {
  TlStop stop = tl_stop_at(self->run, self->shown.thread, self->shown.stack);
  g_autofree char *title = tl_run_location_name(self->run, stop.frame);
  set_heading(self, TL_SOURCE_LOCATION, title, "");
  show_single(self, &(TlLife){{stop}});
}

static char *describe_wait(const TlTransition *transition) {
  const TlWait *wait = &transition->wait;
  g_autofree char *length = tl_time_format(wait->end - wait->start);
  g_autofree char *waking = tl_time_format(wait->end - wait->signal);
  if (!transition->object)
    return g_strdup_printf(_("The thread took %s to start"), length);
  return g_strdup_printf(_("A wait of %s, of which %s passed after the signal"), length, waking);
}

static void show_transition(TlSourcePage *self, const TlTransition *transition, bool of_many) {
  TlObjectId object = transition->object;
  g_autofree char *title = object ? tl_run_object_name(self->run, object)
                                  : tl_run_thread_name(self->run, transition->receive.thread);
  g_autofree char *details =
      of_many && object ? describe_object(self->run, object) : describe_wait(transition);
  set_heading(self, TL_SOURCE_TRANSITION, title, details);
  gtk_stack_set_visible_child_name(self->body, "both");
  tl_side_show(self->signalling, &(TlLife){{transition->signal, transition->took_over}});
  tl_side_show(self->receiving, &(TlLife){{transition->receive, transition->passed_on}});
}

static void on_pair_picked(TlSourcePage *self, const TlSitePair *pair) {
  const TlStream *path = tl_view_state_now(self->state)->path;
  g_auto(TlCursor) cursor = tl_cursor_at(path, pair->longest.range.start);
  const TlSegment *segment = tl_cursor_next(&cursor);
  if (!segment)
    return;
  self->shown = tl_selection_of_segment(segment);
  TlTransition transition = tl_transition_of_segment(self->run, path, segment);
  show_transition(self, &transition, true);
}

typedef struct {
  TlRun *run;
  TlProfileQuery *query;
} Search;

static void free_search(void *data) {
  Search *search = data;
  tl_run_unref(search->run);
  tl_profile_query_free(search->query);
  g_free(search);
}

static void find_in_thread(GTask *task, void *object, void *data, GCancellable *cancellable) {
  const Search *search = data;
  GArray *pairs = tl_line_pairs_find(search->run, search->query, cancellable);
  g_task_return_pointer(task, pairs, pairs ? (GDestroyNotify)g_array_unref : NULL);
}

static void on_pairs_found(GObject *object, GAsyncResult *result, void *data) {
  g_autoptr(GArray) pairs = g_task_propagate_pointer(G_TASK(result), NULL);
  if (!pairs)
    return;
  TlSourcePage *self = data;
  gtk_stack_set_visible_child_name(self->body, "empty");
  tl_pair_list_show(self->pairs, pairs);
  if (gtk_widget_get_mapped(data))
    gtk_widget_grab_focus(data);
}

static void find_pairs(TlSourcePage *self, const TlSelection *subject) {
  self->shown = (TlSelection){0};
  set_heading(self, TL_SOURCE_TRANSITION, "", "");
  gtk_stack_set_visible_child_name(self->body, "busy");
  TlProfileQuery query = tl_view_state_query(self->state);
  if (subject->filters)
    query.filters = subject->filters;
  Search search = {tl_run_ref(self->run), tl_profile_query_copy(&query)};
  if (subject->kind == TL_SELECTED_OBJECT)
    tl_filters_add(search.query->filters, &(TlFilter){TL_GROUP_OBJECT, subject->object});
  self->finding = g_cancellable_new();
  g_autoptr(GTask) task = g_task_new(NULL, self->finding, on_pairs_found, self);
  g_task_set_task_data(task, g_memdup2(&search, sizeof search), free_search);
  g_task_run_in_thread(task, find_in_thread);
}

static void stop_finding(TlSourcePage *self) {
  g_cancellable_cancel(self->finding);
  g_clear_object(&self->finding);
}

static void refresh(TlSourcePage *self) {
  const TlViewpoint *now = tl_view_state_now(self->state);
  if (!self->stale || now->page != TL_PAGE_SOURCE)
    return;
  self->stale = false;
  stop_finding(self);
  tl_pair_list_show(self->pairs, NULL);
  const TlSelection *subject = &now->source_subject;
  self->shown = *subject;
  self->shown.filters = NULL;
  if (now->source_view == TL_SOURCE_CREATION) {
    show_creation(self);
  } else if (now->source_view == TL_SOURCE_LOCATION) {
    show_location(self);
  } else if (subject->kind == TL_SELECTED_WAIT || subject->kind == TL_SELECTED_SEGMENT) {
    TlTransition transition =
        subject->kind == TL_SELECTED_WAIT
            ? tl_transition_of_wait(self->run, now->path, subject->thread, &subject->wait)
            : tl_transition_of_segment(self->run, now->path, &subject->segment);
    show_transition(self, &transition, false);
  } else {
    find_pairs(self, subject);
  }
}

static void on_changed(TlSourcePage *self, unsigned changes) {
  if (changes & (TL_CHANGED_SOURCE | TL_CHANGED_PATH | TL_CHANGED_RANGE | TL_CHANGED_FILTERS |
                 TL_CHANGED_CPUS))
    self->stale = true;
  refresh(self);
}

static void go_to_creation(TlSourcePage *self) {
  tl_view_state_show_source(self->state, &self->shown, TL_SOURCE_CREATION);
}

static void go_to_transitions(TlSourcePage *self) {
  TlSelection object = tl_selection_of_object(self->shown.object);
  tl_view_state_show_source(self->state, &object, TL_SOURCE_TRANSITION);
}

static void go_to_timeline(TlSourcePage *self) {
  tl_view_state_show_in_timeline(self->state, &self->shown);
}

static GtkWidget *add_button(TlSourcePage *self, GtkWidget *bar, const char *label,
                             void (*clicked)(TlSourcePage *)) {
  GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "label", label, "use-underline", true, "valign",
                                   GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped(button, "clicked", G_CALLBACK(clicked), self);
  gtk_box_append(GTK_BOX(bar), button);
  return button;
}

static void add_heading(TlSourcePage *self) {
  GtkWidget *words =
      g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", true, NULL);
  self->kind = tl_caption_add(words, NULL, "kind");
  GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
  self->title = tl_caption_add(line, NULL, "title-3");
  self->details = tl_caption_add(line, NULL, "dim-label");
  gtk_widget_set_valign(GTK_WIDGET(self->title), GTK_ALIGN_BASELINE);
  gtk_widget_set_valign(GTK_WIDGET(self->details), GTK_ALIGN_BASELINE);
  gtk_box_append(GTK_BOX(words), line);

  GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
  gtk_widget_add_css_class(bar, "source-heading");
  gtk_box_append(GTK_BOX(bar), words);
  self->creation_button = add_button(self, bar, _("Show C_reation"), go_to_creation);
  self->transition_button = add_button(self, bar, _("Show _Transitions"), go_to_transitions);
  self->timeline_button = add_button(self, bar, _("Show in Time_line"), go_to_timeline);
  gtk_box_append(GTK_BOX(self), bar);
}

static void add_body(TlSourcePage *self) {
  self->pairs = tl_pair_list_new(self->run);
  g_signal_connect_object(self->pairs, "picked", G_CALLBACK(on_pair_picked), self,
                          G_CONNECT_SWAPPED);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->pairs));

  self->signalling = tl_side_new(self->state, _("Signalling side"), GTK_ORIENTATION_VERTICAL);
  self->receiving = tl_side_new(self->state, _("Receiving side"), GTK_ORIENTATION_VERTICAL);
  self->single = tl_side_new(self->state, _("Source text"), GTK_ORIENTATION_HORIZONTAL);
  GtkWidget *both = g_object_new(GTK_TYPE_BOX, "homogeneous", true, NULL);
  gtk_widget_add_css_class(both, "sides");
  gtk_box_append(GTK_BOX(both), GTK_WIDGET(self->signalling));
  gtk_box_append(GTK_BOX(both), GTK_WIDGET(self->receiving));
  GtkWidget *spinner = g_object_new(GTK_TYPE_SPINNER, "spinning", true, "halign", GTK_ALIGN_CENTER,
                                    "width-request", 32, NULL);
  GtkWidget *empty =
      g_object_new(ADW_TYPE_STATUS_PAGE, "icon-name", "tl-source-symbolic", "title",
                   _("No Transitions"), "description",
                   _("No thread hands the critical path to another here. Right-click a thread, an "
                     "object or a wait to see its source."),
                   NULL);

  self->body = g_object_new(GTK_TYPE_STACK, "vexpand", true, "vhomogeneous", false, NULL);
  gtk_stack_add_named(self->body, spinner, "busy");
  gtk_stack_add_named(self->body, both, "both");
  gtk_stack_add_named(self->body, GTK_WIDGET(self->single), "single");
  gtk_stack_add_named(self->body, empty, "empty");
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->body));
}

static gboolean grab_focus(GtkWidget *widget) {
  GtkWidget *shown = gtk_stack_get_visible_child(TL_SOURCE_PAGE(widget)->body);
  GtkWidget *side = TL_IS_SIDE(shown) ? shown : gtk_widget_get_first_child(shown);
  return side && gtk_widget_grab_focus(side);
}

static void dispose(GObject *object) {
  TlSourcePage *self = TL_SOURCE_PAGE(object);
  stop_finding(self);
  g_clear_object(&self->state);
  G_OBJECT_CLASS(tl_source_page_parent_class)->dispose(object);
}

static void tl_source_page_class_init(TlSourcePageClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
}

static void tl_source_page_init(TlSourcePage *self) {}

GtkWidget *tl_source_page_new(TlViewState *state) {
  TlSourcePage *self =
      g_object_new(TL_TYPE_SOURCE_PAGE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->state = g_object_ref(state);
  self->run = tl_view_state_run(state);
  self->stale = true;
  gtk_widget_add_css_class(GTK_WIDGET(self), "source-page");
  add_heading(self);
  add_body(self);
  g_signal_connect_object(state, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  refresh(self);
  return GTK_WIDGET(self);
}
