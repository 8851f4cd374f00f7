/* Makes each page when it is first shown, so that opening a result costs only its summary. */
#include "config.h"

#include "gui/result-view.h"

#include "core/analysis/spans.h"
#include "core/model/names.h"
#include "gui/alert.h"
#include "gui/banner.h"
#include "gui/file-chooser.h"
#include "gui/picture.h"
#include "gui/profile/profile-page.h"
#include "gui/regions/regions-page.h"
#include "gui/source/source-page.h"
#include "gui/spans/spans-page.h"
#include "gui/summary/summary-page.h"
#include "gui/timeline/timeline-page.h"
#include "gui/what-if/what-if-page.h"

#include <glib/gi18n.h>

static const struct {
  const char *name;
  const char *title;
  const char *icon;
  GtkWidget *(*make)(TlViewState *state);
} page_makers[TL_N_PAGES] = {
    [TL_PAGE_SUMMARY] = {"summary", N_("Summary"), "tl-summary-symbolic", tl_summary_page_new},

    [TL_PAGE_PROFILE] = {"profile", N_("Profile"), "tl-profile-symbolic", tl_profile_page_new},

    [TL_PAGE_TIMELINE] = {"timeline", N_("Timeline"), "tl-timeline-symbolic", tl_timeline_page_new},

    [TL_PAGE_SOURCE] = {"source", N_("Source"), "tl-source-symbolic", tl_source_page_new},
    [TL_PAGE_WHAT_IF] = {"what-if", N_("What If"), "tl-what-if-symbolic", tl_what_if_page_new},
    [TL_PAGE_REGIONS] = {"regions", N_("Regions"), "tl-regions-symbolic", tl_regions_page_new},
    [TL_PAGE_SPANS] = {"spans", N_("Spans"), "tl-spans-symbolic", tl_spans_page_new},
};

struct _TlResultView {
  GtkBox parent;
  TlViewState *state;
  char *path, *name;
  AdwViewStack *stack;
  AdwBin *slots[TL_N_PAGES];
  TlBanner *damage_banner, *path_banner;
  GtkWidget *path_button;
  unsigned damage_watch;
};

G_DEFINE_FINAL_TYPE(TlResultView, tl_result_view, GTK_TYPE_BOX)

static void show_page(TlResultView *self) {
  TlPage page = tl_view_state_now(self->state)->page;
  AdwBin *slot = self->slots[page];
  if (!adw_bin_get_child(slot) && page_makers[page].make)
    adw_bin_set_child(slot, page_makers[page].make(self->state));
  adw_view_stack_set_visible_child(self->stack, GTK_WIDGET(slot));
  if (adw_bin_get_child(slot))
    gtk_widget_grab_focus(adw_bin_get_child(slot));
}

static void on_switched(TlResultView *self) {
  for (TlPage page = 0; page < TL_N_PAGES; page++)
    if (adw_view_stack_get_visible_child(self->stack) == GTK_WIDGET(self->slots[page]))
      tl_view_state_set_page(self->state, page);
}

static void show_path_end(TlResultView *self) {
  const TlViewpoint *now = tl_view_state_now(self->state);
  bool walking = tl_view_state_is_walking(self->state);
  gtk_button_set_label(GTK_BUTTON(self->path_button), walking ? _("Cancel") : _("Show Whole Run"));
  if (walking) {
    tl_banner_show_busy(self->path_banner, _("Following the critical path…"));
    return;
  }
  g_autofree char *text = NULL;
  if (now->path_thread) {
    g_autofree char *thread = tl_run_thread_name(tl_view_state_run(self->state), now->path_thread);
    g_autofree char *time = tl_time_format(now->path_end);
    /* Translators: a thread's name, and a time such as "1.25 s". */
    text = g_strdup_printf(_("Every view shows the critical path to %s at %s."), thread, time);
  }
  tl_banner_show(self->path_banner, TL_SEVERITY_INFO, text);
}

static void use_own_path(TlResultView *self) {
  tl_view_state_set_path_end(self->state, 0, 0);
}

static void on_changed(TlResultView *self, unsigned changes) {
  if (changes & TL_CHANGED_PAGE)
    show_page(self);
  if (changes & (TL_CHANGED_PATH | TL_CHANGED_WALKING))
    show_path_end(self);
}

/* Events are read lazily and on any thread, so damage can come to light at any time. */
static gboolean check_damage(void *data) {
  TlResultView *self = data;
  if (!tl_shelf_is_damaged(tl_view_state_run(self->state)->shelf))
    return G_SOURCE_CONTINUE;
  const char *text = _("Part of this result is damaged. What is shown leaves that part out.");
  tl_banner_show(self->damage_banner, TL_SEVERITY_ERROR, text);
  g_printerr("tautline: %s\n", text);
  self->damage_watch = 0;
  return G_SOURCE_REMOVE;
}

static void list_diagnostics(TlResultView *self) {
  const GArray *diagnostics = tl_view_state_run(self->state)->diagnostics;
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < diagnostics->len; i++)
    g_string_append_printf(text, "%s%s", i ? "\n\n" : "",
                           g_array_index(diagnostics, TlDiagnostic, i).text);
  TlAlert alert = {_("Diagnostics"), text->str};
  tl_alert_show(GTK_WIDGET(self), &alert, NULL, NULL);
}

static TlBanner *add_banner(TlResultView *self) {
  TlBanner *banner = tl_banner_new();
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(banner));
  return banner;
}

static void add_diagnostics_banner(TlResultView *self, const GArray *diagnostics) {
  TlDiagnostic worst = {TL_SEVERITY_INFO};
  for (unsigned i = 0; i < diagnostics->len; i++)
    if (g_array_index(diagnostics, TlDiagnostic, i).severity > worst.severity)
      worst = g_array_index(diagnostics, TlDiagnostic, i);
  TlBanner *banner = add_banner(self);
  tl_banner_add_button(banner, _("Details"), G_CALLBACK(list_diagnostics), self);
  tl_banner_add_dismissal(banner);
  tl_banner_show(banner, worst.severity, worst.text);
}

static void save_picture(GtkWidget *asker, const char *path, void *data) {
  TlResultView *self = TL_RESULT_VIEW(asker);
  g_autoptr(GError) error = NULL;
  AdwBin *slot = self->slots[tl_view_state_now(self->state)->page];
  if (tl_picture_save(adw_bin_get_child(slot), path, &error))
    tl_alert_toast(asker, _("Picture saved"));
  else
    tl_alert_show(asker, &(TlAlert){_("The Picture Could Not Be Saved"), error->message}, NULL,
                  NULL);
}

void tl_result_view_save_picture(TlResultView *self) {
  g_autofree char *folder = g_path_get_dirname(self->path);
  g_autofree char *name = g_strdup_printf("%s-%s.png", self->name,
                                          page_makers[tl_view_state_now(self->state)->page].name);
  TlFileQuestion question = {GTK_FILE_CHOOSER_ACTION_SAVE, _("Save as .png or .svg"), name, folder};
  tl_file_chooser_ask(GTK_WIDGET(self), &question, save_picture, NULL);
}

const char *tl_result_view_path(TlResultView *self) {
  return self->path;
}

const char *tl_result_view_name(TlResultView *self) {
  return self->name;
}

TlViewState *tl_result_view_state(TlResultView *self) {
  return self->state;
}

AdwViewStack *tl_result_view_stack(TlResultView *self) {
  return self->stack;
}

static void dispose(GObject *object) {
  TlResultView *self = TL_RESULT_VIEW(object);
  g_clear_handle_id(&self->damage_watch, g_source_remove);
  G_OBJECT_CLASS(tl_result_view_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  TlResultView *self = TL_RESULT_VIEW(object);
  g_object_unref(self->state);
  g_free(self->path);
  g_free(self->name);
  G_OBJECT_CLASS(tl_result_view_parent_class)->finalize(object);
}

static void tl_result_view_class_init(TlResultViewClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void tl_result_view_init(TlResultView *self) {}

static bool has_page(const TlRun *run, TlPage page) {
  return page == TL_PAGE_REGIONS ? run->regions->len > 1
                                 : page != TL_PAGE_SPANS || tl_spans_matter(run);
}

static void add_pages(TlResultView *self) {
  self->stack = g_object_new(ADW_TYPE_VIEW_STACK, "vexpand", true, "hhomogeneous", false,
                             "vhomogeneous", false, NULL);
  gtk_box_append(GTK_BOX(self), GTK_WIDGET(self->stack));
  for (TlPage page = 0; page < TL_N_PAGES; page++) {
    self->slots[page] = ADW_BIN(adw_bin_new());
    AdwViewStackPage *added = adw_view_stack_add_titled_with_icon(
        self->stack, GTK_WIDGET(self->slots[page]), page_makers[page].name,
        _(page_makers[page].title), page_makers[page].icon);
    adw_view_stack_page_set_visible(added, has_page(tl_view_state_run(self->state), page));
  }
  g_signal_connect_object(self->stack, "notify::visible-child", G_CALLBACK(on_switched), self,
                          G_CONNECT_SWAPPED);
}

TlResultView *tl_result_view_new(TlRun *run, const char *path) {
  TlResultView *self =
      g_object_new(TL_TYPE_RESULT_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->state = tl_view_state_new(run);
  self->path = g_strdup(path);
  self->name = g_filename_display_basename(path);
  if (g_str_has_suffix(self->name, ".tautline"))
    *strrchr(self->name, '.') = '\0';

  self->damage_banner = add_banner(self);
  self->damage_watch = g_timeout_add_seconds(1, check_damage, self);
  add_diagnostics_banner(self, run->diagnostics);
  self->path_banner = add_banner(self);
  self->path_button = tl_banner_add_button(self->path_banner, "", G_CALLBACK(use_own_path), self);
  add_pages(self);
  g_signal_connect_object(self->state, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  show_page(self);
  return self;
}
