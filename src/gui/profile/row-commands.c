/* Menus, keys and tests all go through these actions. */
#include "config.h"

#include "gui/profile/row-commands.h"

#include "gui/context-menu.h"
#include "gui/profile/columns.h"
#include "gui/row-selection.h"

#include <glib/gi18n.h>

typedef struct {
  TlRowTable *table;
  TlViewState *state;
  GSimpleActionGroup *actions;
} Commands;

static void free_commands(void *data) {
  Commands *commands = data;
  g_object_unref(commands->state);
  g_object_unref(commands->actions);
  g_free(commands);
}

static void filter(GSimpleAction *action, GVariant *parameter, void *data) {
  const Commands *commands = data;
  const TlProfileRow *row = tl_row_table_selected(commands->table);
  if (!row)
    return;
  g_autoptr(GArray) filters = g_array_copy(tl_view_state_now(commands->state)->filters);
  if (g_variant_get_boolean(parameter))
    tl_profile_row_narrow(row, filters);
  else
    tl_filters_add(filters, &(TlFilter){row->grouping, row->key, .exclude = true});
  tl_view_state_set_filters(commands->state, filters);
}

static void filter_and_group(GSimpleAction *action, GVariant *parameter, void *data) {
  const Commands *commands = data;
  const TlProfileRow *row = tl_row_table_selected(commands->table);
  TlGrouping grouping;
  if (row && tl_grouping_parse(g_variant_get_string(parameter, NULL), &grouping))
    tl_row_drill_down(commands->state, tl_row_table_profile(commands->table), row, grouping);
}

static void go_to_longest(GSimpleAction *action, GVariant *position, void *data) {
  const Commands *commands = data;
  if (position)
    tl_row_table_select(commands->table, g_variant_get_uint32(position));
  const TlProfileRow *row = tl_row_table_selected(commands->table);
  if (row)
    tl_row_show_longest_wait(commands->state, row);
}

static void copy(GSimpleAction *action, GVariant *parameter, void *data) {
  const Commands *commands = data;
  const TlProfileRow *row = tl_row_table_selected(commands->table);
  if (!row)
    return;
  g_autofree char *text = tl_columns_describe(tl_row_table_profile(commands->table), row);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(commands->table)), text);
}

static const GActionEntry entries[] = {
    {"filter", filter, "b"}, /* true to keep the row, false to drop it */
    {"filter-and-group", filter_and_group, "s"},
    {"longest", go_to_longest},
    {"longest-at", go_to_longest, "u"},
    {"copy", copy},
};

static GMenuModel *make_menu(const TlProfileRow *row) {
  g_autoptr(GMenu) groupings = g_menu_new();
  for (TlGrouping grouping = TL_GROUP_NONE + 1; grouping < TL_N_GROUPINGS; grouping++) {
    g_autofree char *action =
        g_strconcat("row.filter-and-group::", tl_grouping_keyword(grouping), NULL);
    if (grouping != row->grouping)
      g_menu_append(groupings, tl_grouping_label(grouping), action);
  }
  g_autoptr(GMenu) filters = g_menu_new();
  g_menu_append(filters, _("_Filter"), "row.filter(true)");
  g_menu_append(filters, _("Filter _Out"), "row.filter(false)");
  g_menu_append_submenu(filters, _("Filter and _Group By"), G_MENU_MODEL(groupings));
  g_menu_append(filters, _("Filter and Show _Source Locations"), "row.filter-and-group::source");
  g_autoptr(GMenu) rest = g_menu_new();
  g_menu_append(rest, _("Go to Longest _Wait"), "row.longest");
  g_menu_append(rest, _("_Copy"), "row.copy");

  GMenu *menu = g_menu_new();
  g_menu_append_section(menu, NULL, G_MENU_MODEL(filters));
  g_menu_append_section(menu, NULL, G_MENU_MODEL(rest));
  return G_MENU_MODEL(menu);
}

/* Returns the row, or NULL if none is selected. */
static const TlProfileRow *share_selection(const Commands *commands) {
  const TlProfileRow *row = tl_row_table_selected(commands->table);
  if (!row)
    return NULL;
  tl_row_select(commands->state, tl_row_table_profile(commands->table), row);
  GAction *longest = g_action_map_lookup_action(G_ACTION_MAP(commands->actions), "longest");
  g_simple_action_set_enabled(G_SIMPLE_ACTION(longest), row->waits.longest.thread != 0);
  return row;
}

static void on_menu_wanted(GtkWidget *table, double x, double y, void *data) {
  const Commands *commands = data;
  if (x >= 0 && !tl_row_table_select_at(commands->table, x, y))
    return;
  const TlProfileRow *row = share_selection(commands);
  if (!row)
    return;
  GtkWidget *focus = gtk_root_get_focus(gtk_widget_get_root(table));
  if (x < 0 && focus)
    gtk_widget_translate_coordinates(focus, table, 120, gtk_widget_get_height(focus), &x, &y);
  g_autoptr(GMenuModel) menu = make_menu(row);
  tl_context_menu_show(table, commands->state, menu, x, y);
}

static void on_activated(const Commands *commands) {
  if (share_selection(commands) &&
      !tl_view_state_open_source(commands->state, &tl_view_state_now(commands->state)->selection))
    tl_row_table_toggle(commands->table);
}

static void add_key(GtkEventController *keys, const char *trigger, const char *action) {
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string(trigger), gtk_named_action_new(action)));
}

void tl_row_commands_attach(TlRowTable *table, TlViewState *state) {
  Commands *commands = g_new(Commands, 1);
  *commands = (Commands){table, g_object_ref(state), g_simple_action_group_new()};
  g_object_set_data_full(G_OBJECT(table), "row-commands", commands, free_commands);
  g_action_map_add_action_entries(G_ACTION_MAP(commands->actions), entries, G_N_ELEMENTS(entries),
                                  commands);
  gtk_widget_insert_action_group(GTK_WIDGET(table), "row", G_ACTION_GROUP(commands->actions));

  GtkEventController *keys = gtk_shortcut_controller_new();
  add_key(keys, "<Control>c", "row.copy");
  add_key(keys, "l", "row.longest");
  gtk_widget_add_controller(GTK_WIDGET(table), keys);
  tl_context_menu_attach(GTK_WIDGET(table), on_menu_wanted, commands);
  g_signal_connect_swapped(table, "selected", G_CALLBACK(share_selection), commands);
  g_signal_connect_swapped(table, "activated", G_CALLBACK(on_activated), commands);
}
