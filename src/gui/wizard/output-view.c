/* Shows the target's output in batches, so that a flood of it costs the window little. */
#include "gui/wizard/output-view.h"

#include "gui/wizard/terminal-text.h"

#define BATCH_MILLISECONDS 100

struct _TlOutputView {
  AdwBin parent_instance;
  GtkTextBuffer *buffer;
  GtkAdjustment *scroll;
  TlTerminalText *text;
  unsigned batch;
  bool following;
};

G_DEFINE_FINAL_TYPE(TlOutputView, tl_output_view, ADW_TYPE_BIN)

static void drop_oldest(GtkTextBuffer *buffer) {
  int excess = gtk_text_buffer_get_char_count(buffer) - TL_TERMINAL_TEXT_LIMIT;
  if (excess <= 0)
    return;
  GtkTextIter start;
  GtkTextIter kept;
  gtk_text_buffer_get_start_iter(buffer, &start);
  gtk_text_buffer_get_iter_at_offset(buffer, &kept, excess);
  gtk_text_iter_forward_line(&kept);
  gtk_text_buffer_delete(buffer, &start, &kept);
}

static void show_batch(void *data) {
  TlOutputView *self = data;
  self->batch = 0;
  bool skipped = false;
  g_autofree char *text = tl_terminal_text_take(self->text, &skipped);
  GtkTextIter start;
  GtkTextIter end;
  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  if (!skipped) { /* the batch has the last line again */
    start = end;
    gtk_text_iter_set_line_offset(&start, 0);
  }
  gtk_text_buffer_delete(self->buffer, &start, &end);
  gtk_text_buffer_insert(self->buffer, &end, text, -1);
  drop_oldest(self->buffer);
}

void tl_output_view_append(TlOutputView *self, const char *text) {
  tl_terminal_text_feed(self->text, text);
  if (self->batch == 0)
    self->batch = g_timeout_add_once(BATCH_MILLISECONDS, show_batch, self);
}

void tl_output_view_clear(TlOutputView *self) {
  tl_terminal_text_free(self->text);
  self->text = tl_terminal_text_new();
  gtk_text_buffer_set_text(self->buffer, "", 0);
  self->following = true;
}

GtkWidget *tl_output_view_duplicate(TlOutputView *self) {
  g_clear_handle_id(&self->batch, g_source_remove);
  show_batch(self);
  g_autofree char *text = NULL;
  g_object_get(self->buffer, "text", &text, NULL);
  if (*text == '\0')
    return NULL;
  TlOutputView *copy = g_object_new(TL_TYPE_OUTPUT_VIEW, NULL);
  gtk_text_buffer_set_text(copy->buffer, text, -1);
  return GTK_WIDGET(copy);
}

static double last_page(GtkAdjustment *scroll) {
  return gtk_adjustment_get_upper(scroll) - gtk_adjustment_get_page_size(scroll);
}

static void on_scrolled(TlOutputView *self) {
  self->following = gtk_adjustment_get_value(self->scroll) >= last_page(self->scroll) - 1;
}

static void on_resized(TlOutputView *self) {
  if (self->following)
    gtk_adjustment_set_value(self->scroll, last_page(self->scroll));
}

static void tl_output_view_dispose(GObject *object) {
  TlOutputView *self = TL_OUTPUT_VIEW(object);
  g_clear_handle_id(&self->batch, g_source_remove);
  g_clear_pointer(&self->text, tl_terminal_text_free);
  G_OBJECT_CLASS(tl_output_view_parent_class)->dispose(object);
}

static void tl_output_view_class_init(TlOutputViewClass *class) {
  G_OBJECT_CLASS(class)->dispose = tl_output_view_dispose;
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              "/org/tautline/Tautline/ui/output-view.ui");
  gtk_widget_class_bind_template_child(widget_class, TlOutputView, buffer);
  gtk_widget_class_bind_template_child(widget_class, TlOutputView, scroll);
  gtk_widget_class_bind_template_callback(widget_class, on_scrolled);
  gtk_widget_class_bind_template_callback(widget_class, on_resized);
}

static void tl_output_view_init(TlOutputView *self) {
  self->text = tl_terminal_text_new();
  self->following = true;
  gtk_widget_init_template(GTK_WIDGET(self));
}
