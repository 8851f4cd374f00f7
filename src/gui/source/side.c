/* Passes a stop to the stack list, and the frame picked there to the pane. */
#include "config.h"

#include "gui/source/side.h"

#include "core/model/names.h"
#include "gui/source/caption.h"
#include "gui/source/frame-pane.h"
#include "gui/source/stack-list.h"

#define STACK_WIDTH 320
#define STACK_HEIGHT 126

struct _TlSide {
  GtkBox parent;
  const TlRun *run;
  TlLife life;
  size_t current;
  GtkToggleButton *buttons[TL_LIFE_STOPS];
  GtkLabel *thread, *about;
  TlFramePane *pane;
  TlStackList *stack;
};

G_DEFINE_FINAL_TYPE(TlSide, tl_side, GTK_TYPE_BOX)

static void show_stop(TlSide *self, size_t index) {
  self->current = index;
  gtk_toggle_button_set_active(self->buttons[index], true);
  const TlStop *stop = &self->life.stops[index];
  g_autofree char *thread = stop->thread ? tl_run_thread_name(self->run, stop->thread) : NULL;
  g_object_set(self->thread, "label", thread, "visible", thread != NULL, NULL);
  g_object_set(self->about, "label", stop->frame ? stop->about : "", "tooltip-text", stop->about,
               NULL);
  tl_stack_list_show(self->stack, stop->stack, stop->frame);
  if (!stop->frame)
    tl_frame_pane_show_nothing(self->pane, stop->about);
}

void tl_side_show(TlSide *self, const TlLife *stops) {
  self->life = *stops;
  size_t first = 0;
  for (size_t i = TL_LIFE_STOPS; i-- > 0;) {
    const TlStop *stop = &stops->stops[i];
    g_object_set(self->buttons[i], "label", stop->title, "tooltip-text", stop->about, "visible",
                 stop->title != NULL, "sensitive", stop->frame != 0, NULL);
    if (stop->frame)
      first = i;
  }
  show_stop(self, first);
}

static void on_clicked(TlSide *self, GtkToggleButton *button) {
  for (size_t i = 0; i < TL_LIFE_STOPS; i++)
    if (self->buttons[i] == button)
      show_stop(self, i);
}

static void on_picked(TlSide *self, TlFrameId frame) {
  tl_frame_pane_show(self->pane, self->life.stops[self->current].stack, frame);
}

static void on_caller_wanted(TlSide *self, TlFrameId frame) {
  tl_stack_list_show(self->stack, self->life.stops[self->current].stack, frame);
}

static gboolean grab_focus(GtkWidget *widget) {
  return gtk_widget_grab_focus(GTK_WIDGET(TL_SIDE(widget)->pane));
}

static void tl_side_class_init(TlSideClass *class) {
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
}

static void tl_side_init(TlSide *self) {
  GtkWidget *switcher = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  gtk_widget_add_css_class(switcher, "linked");
  for (size_t i = 0; i < TL_LIFE_STOPS; i++) {
    self->buttons[i] = g_object_new(GTK_TYPE_TOGGLE_BUTTON, "group", self->buttons[0], NULL);
    g_signal_connect_swapped(self->buttons[i], "clicked", G_CALLBACK(on_clicked), self);
    gtk_box_append(GTK_BOX(switcher), GTK_WIDGET(self->buttons[i]));
  }
  GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
  gtk_widget_add_css_class(bar, "stop-bar");
  gtk_box_append(GTK_BOX(bar), switcher);
  self->thread = tl_caption_add(bar, NULL, NULL);
  self->about = tl_caption_add(bar, NULL, "dim-label");
  gtk_box_append(GTK_BOX(self), bar);
}

TlSide *tl_side_new(TlViewState *state, const char *name, GtkOrientation orientation) {
  TlSide *self = g_object_new(TL_TYPE_SIDE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->run = tl_view_state_run(state);
  self->pane = tl_frame_pane_new(state, name);
  self->stack = tl_stack_list_new(self->run);
  gtk_widget_add_css_class(GTK_WIDGET(self->pane), "view");
  gtk_widget_set_size_request(GTK_WIDGET(self->stack), STACK_WIDTH, STACK_HEIGHT);
  g_signal_connect_object(self->pane, "caller-wanted", G_CALLBACK(on_caller_wanted), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->stack, "picked", G_CALLBACK(on_picked), self, G_CONNECT_SWAPPED);
  gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_PANED, "orientation", orientation,
                                             "start-child", self->pane, "end-child", self->stack,
                                             "resize-end-child", false, "shrink-start-child", false,
                                             "shrink-end-child", false, "vexpand", true, NULL));
  return self;
}
