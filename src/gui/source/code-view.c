/* A read-only GtkSourceView. Its cursor is put on the marked line, so keys and screen readers start
 * from there. */
#include "config.h"

#include "gui/source/code-view.h"

#include "gui/palette.h"
#include "gui/source/caption.h"
#include "gui/source/weight-gutter.h"

#include <adwaita.h>
#include <glib/gi18n.h>

struct _TlCodeView {
  GtkBox parent;
  GtkSourceView *view;
  GtkTextBuffer *buffer;
  GtkTextTag *marked;
  char *text; /* what buffer holds */
  TlWeightGutter *gutters[TL_N_WEIGHTS];
  GtkLabel *note;
  GtkWidget *search_bar, *search_entry;
  GtkSourceSearchContext *search;
};

G_DEFINE_FINAL_TYPE(TlCodeView, tl_code_view, GTK_TYPE_BOX)

static void apply_style(TlCodeView *self) {
  const TlPalette *palette = tl_palette_get();
  GtkSourceStyleScheme *scheme = gtk_source_style_scheme_manager_get_scheme(
      gtk_source_style_scheme_manager_get_default(), palette->dark ? "Adwaita-dark" : "Adwaita");
  gtk_source_buffer_set_style_scheme(GTK_SOURCE_BUFFER(self->buffer), scheme);
  gtk_source_buffer_set_highlight_syntax(GTK_SOURCE_BUFFER(self->buffer), !palette->high_contrast);
  GdkRGBA mark = palette->classes[TL_CLASS_UNDER_SUBSCRIBED].color;
  mark.alpha = palette->dark ? 0.22F : 0.26F;
  g_object_set(self->marked, "paragraph-background-rgba", &mark, NULL);
}

static void scroll_to_cursor(TlCodeView *self) {
  gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self->view), gtk_text_buffer_get_insert(self->buffer),
                               0, true, 1, 0.5);
  /* Else a scroll that is still due happens as the view is drawn, too late for its scrollbar. */
  gtk_widget_queue_allocate(GTK_WIDGET(self->view));
}

static void mark_line(TlCodeView *self, uint32_t line) {
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  gtk_text_buffer_remove_tag(self->buffer, self->marked, &start, &end);
  gtk_text_buffer_get_iter_at_line(self->buffer, &start, (int)MIN(line - 1, INT_MAX));
  end = start;
  gtk_text_iter_forward_line(&end);
  gtk_text_buffer_apply_tag(self->buffer, self->marked, &start, &end);
  gtk_text_buffer_place_cursor(self->buffer, &start);
  scroll_to_cursor(self);
}

static GtkSourceLanguage *guess_language(const char *file) {
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default();
  g_autofree char *name = g_filename_display_basename(file);
  /* The C++ standard library's headers have no ending. */
  if (!strchr(name, '.'))
    return gtk_source_language_manager_get_language(languages, "cpp");
  return gtk_source_language_manager_guess_language(languages, name, NULL);
}

void tl_code_view_show(TlCodeView *self, const TlListing *listing, const char *file,
                       const char *note) {
  if (g_strcmp0(self->text, listing->text) != 0) {
    g_free(self->text);
    self->text = g_strdup(listing->text);
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer),
                                   listing->is_source ? guess_language(file) : NULL);
    gtk_text_buffer_set_text(self->buffer, self->text, -1);
    tl_code_view_set_weights(self, NULL);
  }
  gtk_source_view_set_show_line_numbers(self->view, listing->is_source);
  gtk_label_set_text(self->note, note ? note : "");
  mark_line(self, listing->line);
}

void tl_code_view_set_weights(TlCodeView *self, GArray *lines) {
  for (size_t i = 0; i < TL_N_WEIGHTS; i++)
    tl_weight_gutter_set_lines(self->gutters[i], lines);
}

static void go_to_match(TlCodeView *self, bool forwards, bool past_selection) {
  GtkTextIter from, to, start, end;
  gtk_text_buffer_get_selection_bounds(self->buffer, &from, &to);
  const char *wanted = gtk_editable_get_text(GTK_EDITABLE(self->search_entry));
  bool found = forwards
                   ? gtk_source_search_context_forward(self->search, past_selection ? &to : &from,
                                                       &start, &end, NULL)
                   : gtk_source_search_context_backward(self->search, &from, &start, &end, NULL);
  if (found) {
    gtk_text_buffer_select_range(self->buffer, &start, &end);
    scroll_to_cursor(self);
  }
  if (found || !*wanted)
    gtk_widget_remove_css_class(self->search_entry, "error");
  else
    gtk_widget_add_css_class(self->search_entry, "error");
}

static void on_search_changed(TlCodeView *self) {
  gtk_source_search_settings_set_search_text(
      gtk_source_search_context_get_settings(self->search),
      gtk_editable_get_text(GTK_EDITABLE(self->search_entry)));
  go_to_match(self, true, false);
}

static void next_match(TlCodeView *self) {
  go_to_match(self, true, true);
}

static void previous_match(TlCodeView *self) {
  go_to_match(self, false, true);
}

static void stop_search(TlCodeView *self) {
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
}

void tl_code_view_start_search(TlCodeView *self) {
  gtk_search_bar_set_search_mode(GTK_SEARCH_BAR(self->search_bar), true);
  gtk_widget_grab_focus(self->search_entry);
}

static void add_search_bar(TlCodeView *self) {
  self->search = gtk_source_search_context_new(GTK_SOURCE_BUFFER(self->buffer), NULL);
  gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(self->search),
                                             true);
  GtkWidget *entry = self->search_entry =
      g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Search this text"), NULL);
  self->search_bar =
      g_object_new(GTK_TYPE_SEARCH_BAR, "child", entry, "show-close-button", true, NULL);
  gtk_search_bar_connect_entry(GTK_SEARCH_BAR(self->search_bar), GTK_EDITABLE(entry));
  g_signal_connect_swapped(entry, "changed", G_CALLBACK(on_search_changed), self);
  g_signal_connect_swapped(entry, "activate", G_CALLBACK(next_match), self);
  g_signal_connect_swapped(entry, "next-match", G_CALLBACK(next_match), self);
  g_signal_connect_swapped(entry, "previous-match", G_CALLBACK(previous_match), self);
  g_signal_connect_swapped(entry, "stop-search", G_CALLBACK(stop_search), self);
  gtk_box_append(GTK_BOX(self), self->search_bar);
}

static void add_gutters(TlCodeView *self) {
  const char *const headings[TL_N_WEIGHTS][2] = {
      {_("Impact"), _("Time on the critical path that ended with a signal on this line")},
      {_("Wait"), _("Time that all threads waited on this line")},
      {_("CPU"), _("Time that all threads ran on this line, or in what it calls")},
  };
  GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class(row, "gutter-headings");
  GtkSourceGutter *gutter = gtk_source_view_get_gutter(self->view, GTK_TEXT_WINDOW_LEFT);
  for (int i = 0; i < TL_N_WEIGHTS; i++) {
    self->gutters[i] = tl_weight_gutter_new((TlWeight)i);
    gtk_source_gutter_insert(gutter, GTK_SOURCE_GUTTER_RENDERER(self->gutters[i]),
                             GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - TL_N_WEIGHTS + i);
    GtkLabel *heading = tl_caption_add(row, headings[i][0], "weights");
    g_object_set(heading, "xalign", 0.88, "tooltip-text", headings[i][1], NULL);
    g_object_bind_property(self->gutters[i], "visible", heading, "visible", G_BINDING_DEFAULT);
  }
  self->note = tl_caption_add(row, NULL, "note");
  g_object_set(self->note, "xalign", 1.0, "hexpand", true, NULL);
  gtk_box_append(GTK_BOX(self), row);
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(TL_CODE_VIEW(widget)->view));
}

static void finalize(GObject *object) {
  TlCodeView *self = TL_CODE_VIEW(object);
  g_object_unref(self->search);
  g_object_unref(self->buffer);
  g_free(self->text);
  G_OBJECT_CLASS(tl_code_view_parent_class)->finalize(object);
}

static void tl_code_view_class_init(TlCodeViewClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
}

static void tl_code_view_init(TlCodeView *self) {
  self->buffer = g_object_new(GTK_SOURCE_TYPE_BUFFER, "enable-undo", false,
                              "highlight-matching-brackets", false, NULL);
  /* Bold, so that the mark does not rest on colour alone. */
  self->marked = gtk_text_buffer_create_tag(self->buffer, NULL, "weight", PANGO_WEIGHT_BOLD, NULL);
  self->view = g_object_new(GTK_SOURCE_TYPE_VIEW, "buffer", self->buffer, "editable", false,
                            "monospace", true, "accepts-tab", false, "tab-width", 4, "left-margin",
                            8, "pixels-above-lines", 1, "pixels-below-lines", 1, NULL);
  add_search_bar(self);
  add_gutters(self);
  gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                             "vexpand", true, "hexpand", true, NULL));
  g_signal_connect_object(adw_style_manager_get_default(), "notify", G_CALLBACK(apply_style), self,
                          G_CONNECT_SWAPPED);
  apply_style(self);
}

TlCodeView *tl_code_view_new(const char *name) {
  TlCodeView *self = g_object_new(TL_TYPE_CODE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 -1);
  return self;
}
