/* Builds a popover for each menu, since what it can offer depends on the selection. */
#include "config.h"

#include "gui/context-menu.h"

#include <glib/gi18n.h>

typedef struct {
  TlMenuWanted wanted;
  void *data;
} Listener;

static void on_long_press(GtkGesture *gesture, double x, double y, const Listener *listener) {
  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  listener->wanted(gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(gesture)), x, y,
                   listener->data);
}

static void on_click(GtkGesture *gesture, int count, double x, double y, const Listener *listener) {
  on_long_press(gesture, x, y, listener);
}

static gboolean on_key(GtkWidget *widget, GVariant *arguments, void *data) {
  const Listener *listener = data;
  listener->wanted(widget, -1, -1, listener->data);
  return true;
}

void tl_context_menu_attach(GtkWidget *widget, TlMenuWanted wanted, void *data) {
  Listener *listener = g_memdup2(&(Listener){wanted, data}, sizeof(Listener));
  GtkEventController *keys = gtk_shortcut_controller_new();
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("Menu|<Shift>F10"),
                       gtk_callback_action_new(on_key, listener, g_free)));
  gtk_widget_add_controller(widget, keys);

  GtkEventController *click =
      g_object_new(GTK_TYPE_GESTURE_CLICK, "button", GDK_BUTTON_SECONDARY, NULL);
  g_signal_connect(click, "pressed", G_CALLBACK(on_click), listener);
  gtk_widget_add_controller(widget, click);

  GtkEventController *press = g_object_new(GTK_TYPE_GESTURE_LONG_PRESS, "touch-only", true, NULL);
  g_signal_connect(press, "pressed", G_CALLBACK(on_long_press), listener);
  gtk_widget_add_controller(widget, press);
}

static void show_transition(GSimpleAction *action, GVariant *parameter, void *state) {
  tl_view_state_show_source(state, &tl_view_state_now(state)->selection, TL_SOURCE_TRANSITION);
}

static void show_creation(GSimpleAction *action, GVariant *parameter, void *state) {
  tl_view_state_show_source(state, &tl_view_state_now(state)->selection, TL_SOURCE_CREATION);
}

static void show_in_timeline(GSimpleAction *action, GVariant *parameter, void *state) {
  tl_view_state_show_in_timeline(state, &tl_view_state_now(state)->selection);
}

static void show_what_if(GSimpleAction *action, GVariant *parameter, void *state) {
  tl_view_state_set_page(state, TL_PAGE_WHAT_IF);
}

static const GActionEntry entries[] = {
    {"what-if", show_what_if},
    {"transition", show_transition},
    {"creation", show_creation},
    {"timeline", show_in_timeline},
};

static void append_source_item(GMenu *section, GActionMap *actions, const char *name,
                               const char *label, const char *reason) {
  g_autofree char *action = g_strconcat("selection.", name, NULL);
  g_menu_append(section, label, action);
  if (!reason)
    return;
  g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name)), false);
  g_autoptr(GMenuItem) item = g_menu_item_new(NULL, NULL);
  g_menu_item_set_attribute(item, "custom", "s", name);
  g_menu_append_item(section, item);
}

static void add_reason(GtkWidget *popover, const char *name, const char *reason) {
  if (!reason)
    return;
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", reason, "xalign", 0.0, NULL);
  gtk_widget_add_css_class(label, "reason");
  gtk_popover_menu_add_child(GTK_POPOVER_MENU(popover), label, name);
}

/* GTK 4.22 leaves a model's items without names for a screen reader. */
static void name_items(GtkWidget *widget) {
  GtkAccessible *item = GTK_ACCESSIBLE(widget);
  bool is_item = gtk_accessible_get_accessible_role(item) == GTK_ACCESSIBLE_ROLE_MENU_ITEM;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child)) {
    if (is_item && GTK_IS_LABEL(child)) {
      gtk_accessible_reset_relation(item, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      gtk_accessible_update_property(item, GTK_ACCESSIBLE_PROPERTY_LABEL,
                                     gtk_label_get_text(GTK_LABEL(child)), -1);
      return;
    }
    name_items(child);
  }
}

static gboolean remove_popover(void *popover) {
  gtk_widget_unparent(popover);
  return G_SOURCE_REMOVE;
}

/* A menu closes before its item's action is looked up through its parent. */
static void on_closed(GtkWidget *popover) {
  g_idle_add_full(G_PRIORITY_HIGH, remove_popover, g_object_ref(popover), g_object_unref);
}

void tl_context_menu_show(GtkWidget *widget, TlViewState *state, GMenuModel *own, double x,
                          double y) {
  const TlViewpoint *viewpoint = tl_view_state_now(state);
  const TlRun *run = tl_view_state_run(state);
  const char *no_transition =
      tl_selection_why_not(&viewpoint->selection, run, TL_SOURCE_TRANSITION);
  const char *no_creation = tl_selection_why_not(&viewpoint->selection, run, TL_SOURCE_CREATION);
  g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
  GActionMap *actions = G_ACTION_MAP(group);
  g_action_map_add_action_entries(actions, entries, G_N_ELEMENTS(entries), state);

  g_autoptr(GMenu) section = g_menu_new();
  append_source_item(section, actions, "transition", _("_Transition Source View"), no_transition);
  append_source_item(section, actions, "creation", _("C_reation Source View"), no_creation);
  if (viewpoint->page != TL_PAGE_TIMELINE)
    g_menu_append(section, _("Show in Time_line"), "selection.timeline");
  g_menu_append(section, _("_What If…"), "selection.what-if");
  g_autofree char *divide = g_strdup_printf(
      "win.divide-spans(uint32 %u)", tl_run_stack(run, viewpoint->selection.stack)->user_frame);
  if (viewpoint->selection.kind == TL_SELECTED_WAIT && viewpoint->selection.stack)
    g_menu_append(section, _("Divide _Spans at This Line"), divide);
  g_autoptr(GMenu) menu = g_menu_new();
  g_menu_append_section(menu, NULL, G_MENU_MODEL(section));
  if (own)
    g_menu_append_section(menu, NULL, own);

  GtkWidget *popover = gtk_popover_menu_new_from_model(G_MENU_MODEL(menu));
  add_reason(popover, "transition", no_transition);
  add_reason(popover, "creation", no_creation);
  gtk_widget_set_parent(popover, widget);
  gtk_widget_insert_action_group(popover, "selection", G_ACTION_GROUP(group));
  gtk_popover_set_has_arrow(GTK_POPOVER(popover), false);
  gtk_widget_set_halign(popover, GTK_ALIGN_START);
  if (x >= 0)
    gtk_popover_set_pointing_to(GTK_POPOVER(popover), &(GdkRectangle){(int)x, (int)y, 1, 1});
  g_signal_connect(popover, "closed", G_CALLBACK(on_closed), NULL);
  gtk_popover_popup(GTK_POPOVER(popover));
  name_items(popover);
}
