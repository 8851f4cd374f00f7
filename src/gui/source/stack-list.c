/* Frames in the runtimes are left out until asked for: in C++ they are most of a stack. */
#include "config.h"

#include "gui/source/stack-list.h"

#include "core/model/names.h"
#include "gui/source/caption.h"

#include <glib/gi18n.h>

/* Deeper than the collector records. A result may claim any depth. */
#define MOST_ROWS 512

struct _TlStackList {
  GtkBox parent;
  const TlRun *run;
  TlStackId stack;
  TlFrameId frame;
  GtkListBox *list;
  GtkCheckButton *all_frames;
};

G_DEFINE_FINAL_TYPE(TlStackList, tl_stack_list, GTK_TYPE_BOX)

static unsigned picked_signal;

static GtkWidget *make_row(const TlRun *run, TlFrameId id) {
  const TlFrame *frame = tl_run_frame(run, id);
  g_autofree char *function = tl_run_function_name(run, id);
  g_autofree char *location = tl_run_location_name(run, id);
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  tl_caption_add(box, function, frame->runtime ? "dim-label" : NULL);
  if (frame->inlined)
    tl_caption_add(box, _("inlined"), "tag");
  if (frame->function)
    g_object_set(tl_caption_add(box, location, "dim-label"), "hexpand", true, "xalign", 1.0, NULL);

  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
  g_autofree char *name = g_strdup_printf("%s, %s", function, location);
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  g_object_set_data(G_OBJECT(row), "frame", GUINT_TO_POINTER(id));
  return row;
}

void tl_stack_list_show(TlStackList *self, TlStackId stack, TlFrameId frame) {
  gtk_list_box_unselect_all(self->list);
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(self->list, 0));)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  self->stack = stack;
  self->frame = frame;
  uint32_t depth;
  const TlFrameId *frames = tl_run_stack_frames(self->run, stack, &depth);
  bool has_runtime = false;
  for (uint32_t i = 0; i < MIN(depth, MOST_ROWS); i++) {
    bool optional = frames[i] != frame && tl_run_frame(self->run, frames[i])->runtime;
    has_runtime |= optional;
    if (optional && !gtk_check_button_get_active(self->all_frames))
      continue;
    GtkWidget *row = make_row(self->run, frames[i]);
    gtk_list_box_append(self->list, row);
    if (frames[i] == frame && !gtk_list_box_get_selected_row(self->list))
      gtk_list_box_select_row(self->list, GTK_LIST_BOX_ROW(row));
  }
  gtk_widget_set_visible(GTK_WIDGET(self->all_frames), has_runtime);
}

static void on_selected(TlStackList *self, GtkListBoxRow *row) {
  if (!row)
    return;
  self->frame = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(row), "frame"));
  g_signal_emit(self, picked_signal, 0, self->frame);
}

static void on_toggled(TlStackList *self) {
  tl_stack_list_show(self, self->stack, self->frame);
}

static void tl_stack_list_class_init(TlStackListClass *class) {
  picked_signal = g_signal_new("picked", TL_TYPE_STACK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void tl_stack_list_init(TlStackList *self) {
  GtkWidget *heading = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
  gtk_widget_add_css_class(heading, "list-heading");
  gtk_widget_set_hexpand(GTK_WIDGET(tl_caption_add(heading, _("Call Stack"), NULL)), true);
  self->all_frames = GTK_CHECK_BUTTON(gtk_check_button_new_with_label(_("Runtime Frames")));
  g_signal_connect_swapped(self->all_frames, "toggled", G_CALLBACK(on_toggled), self);
  gtk_box_append(GTK_BOX(heading), GTK_WIDGET(self->all_frames));
  gtk_box_append(GTK_BOX(self), heading);

  self->list = GTK_LIST_BOX(gtk_list_box_new());
  gtk_widget_add_css_class(GTK_WIDGET(self->list), "compact-list");
  g_signal_connect_swapped(self->list, "row-selected", G_CALLBACK(on_selected), self);
  gtk_box_append(GTK_BOX(self),
                 g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand", true,
                              "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}

TlStackList *tl_stack_list_new(const TlRun *run) {
  TlStackList *self =
      g_object_new(TL_TYPE_STACK_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  self->run = run;
  return self;
}
