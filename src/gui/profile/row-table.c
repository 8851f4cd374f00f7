/* Each sort, search or new profile makes a new tree model, which is cheap since rows are wrapped
 * only when shown. Rows are recognised from one to the next by the keys on the way down to them. */
#include "gui/profile/row-table.h"

#include "gui/profile/columns.h"
#include "gui/profile/row-list.h"

/* A search opens no more rows than this, so that one letter cannot unfold a huge tree. */
#define MOST_OPENED_BY_SEARCH 100
/* GTK makes widgets for 200 rows, whatever shows. It is given them a few at a time, and those of
 * the tree before are taken away in a step of its own. */
#define ROWS_AT_ONCE 36
#define ROWS_WITH_WIDGETS 200

struct _TlRowTable {
  GtkBox parent;
  GtkColumnView *view;
  GtkSingleSelection *selection;
  GtkTreeListModel *tree;
  GtkSliceListModel *given; /* the start of the tree, or for a moment still of the one before */
  TlProfile *given_profile; /* held so that another thread can be the one to free it */
  guint giver;
  guint due_selection; /* a position that has yet to be given */
  TlProfile *profile;
  char *search;
  TlRowList *top;
  GHashTable *open; /* the marks of the rows that are open */
  gsize selected;   /* a mark */
  bool rebuilding, had_focus;
};

G_DEFINE_FINAL_TYPE(TlRowTable, tl_row_table, GTK_TYPE_BOX)

static gsize mark_of(const TlProfileRow *row) {
  if (!row->parent)
    return 1;
  return (mark_of(row->parent) * 31 + row->grouping) * UINT64_C(0x9e3779b97f4a7c15) + row->key;
}

static const TlProfileRow *row_of(GtkTreeListRow *tree_row) {
  g_autoptr(TlRowItem) item = tree_row ? gtk_tree_list_row_get_item(tree_row) : NULL;
  return item ? item->row : NULL;
}

static GListModel *list_children(void *item, void *top) {
  return G_LIST_MODEL(tl_row_list_new_below(top, TL_ROW_ITEM(item)->row));
}

static void free_in_thread(GTask *task, void *object, void *profile, GCancellable *cancellable) {
  tl_profile_unref(profile);
  g_task_return_boolean(task, true);
}

static void swap_trees(TlRowTable *self) {
  gtk_slice_list_model_set_size(self->given, 0);
  tl_columns_adapt(self->view, self->profile);
  gtk_slice_list_model_set_model(self->given, G_LIST_MODEL(self->tree));
  if (self->given_profile) {
    g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
    g_task_set_task_data(task, self->given_profile, NULL);
    g_task_run_in_thread(task, free_in_thread);
  }
  self->given_profile = tl_profile_ref(self->profile);
}

static gboolean give_rows(void *data) {
  TlRowTable *self = data;
  GListModel *tree = G_LIST_MODEL(self->tree);
  if (gtk_slice_list_model_get_model(self->given) != tree) {
    swap_trees(self);
    return G_SOURCE_CONTINUE;
  }
  guint count = gtk_slice_list_model_get_size(self->given) + ROWS_AT_ONCE;
  bool is_all = count >= MIN(ROWS_WITH_WIDGETS, g_list_model_get_n_items(tree));
  gtk_slice_list_model_set_size(self->given, count = is_all ? G_MAXINT : count);
  if (self->due_selection < count) {
    self->rebuilding = true;
    gtk_single_selection_set_selected(self->selection, self->due_selection);
    self->rebuilding = false;
  }
  if (self->had_focus)
    gtk_widget_grab_focus(GTK_WIDGET(self));
  self->had_focus = false;
  /* The first are drawn before the rest are made. */
  g_source_set_priority(g_main_current_source(), G_PRIORITY_DEFAULT_IDLE);
  if (is_all)
    self->giver = 0;
  return !is_all;
}

/* A row that opens or closes is the one before the rows that come or go. */
static void on_items_changed(TlRowTable *self, guint position, guint removed, guint added) {
  g_autoptr(GtkTreeListRow) tree_row = gtk_tree_list_model_get_row(self->tree, position - 1);
  void *mark = GSIZE_TO_POINTER(mark_of(row_of(tree_row)));
  if (added)
    g_hash_table_add(self->open, mark);
  else
    g_hash_table_remove(self->open, mark);
}

typedef struct {
  GtkTreeListModel *tree;
  guint opened_by_search;
  guint selected;
} Restorer;

static void restore(TlRowTable *self, Restorer *restorer, TlRowList *list, GtkTreeListRow *parent) {
  for (guint i = 0; i < g_list_model_get_n_items(G_LIST_MODEL(list)); i++) {
    const TlProfileRow *row = tl_row_list_row(list, i);
    gsize mark = mark_of(row);
    bool opens = row->children && (g_hash_table_contains(self->open, GSIZE_TO_POINTER(mark)) ||
                                   (tl_row_list_leads_to_match(list, row) &&
                                    restorer->opened_by_search++ < MOST_OPENED_BY_SEARCH));
    if (!opens && mark != self->selected)
      continue;
    g_autoptr(GtkTreeListRow) tree_row = parent
                                             ? gtk_tree_list_row_get_child_row(parent, i)
                                             : gtk_tree_list_model_get_child_row(restorer->tree, i);
    if (mark == self->selected)
      restorer->selected = gtk_tree_list_row_get_position(tree_row);
    if (opens) {
      gtk_tree_list_row_set_expanded(tree_row, true);
      restore(self, restorer, TL_ROW_LIST(gtk_tree_list_row_get_children(tree_row)), tree_row);
    }
  }
}

static void rebuild(TlRowTable *self) {
  if (!self->profile)
    return;
  g_clear_object(&self->top);
  self->top = tl_row_list_new(self->profile, gtk_column_view_get_sorter(self->view), self->search);
  if (self->tree)
    g_signal_handlers_disconnect_by_data(self->tree, self);
  g_clear_object(&self->tree);
  GtkTreeListModel *tree = self->tree =
      gtk_tree_list_model_new(G_LIST_MODEL(g_object_ref(self->top)), false, false, list_children,
                              g_object_ref(self->top), g_object_unref);
  Restorer restorer = {tree, .selected = GTK_INVALID_LIST_POSITION};
  restore(self, &restorer, self->top, NULL);

  GtkRoot *root = gtk_widget_get_root(GTK_WIDGET(self));
  GtkWidget *focus = root ? gtk_root_get_focus(root) : NULL;
  self->had_focus |= focus && gtk_widget_is_ancestor(focus, GTK_WIDGET(self));
  gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
  self->due_selection = restorer.selected;
  g_clear_handle_id(&self->giver, g_source_remove);
  self->giver = g_idle_add_full(G_PRIORITY_HIGH_IDLE, give_rows, self, NULL);
  g_signal_connect_object(tree, "items-changed", G_CALLBACK(on_items_changed), self,
                          G_CONNECT_SWAPPED);
}

static bool is_grouped_alike(const TlProfileQuery *a, const TlProfileQuery *b) {
  return a->primary == b->primary && a->secondary == b->secondary;
}

void tl_row_table_show(TlRowTable *self, TlProfile *profile) {
  /* A new grouping starts with the way to its weightiest leaf open, unless that is in a fold. */
  if (!self->profile || !is_grouped_alike(self->profile->query, profile->query)) {
    g_hash_table_remove_all(self->open);
    for (const TlProfileRow *row = profile->total; row->children && !(row->key & TL_KEY_FOLD);
         row = row->children->pdata[0])
      g_hash_table_add(self->open, GSIZE_TO_POINTER(mark_of(row)));
  }
  g_clear_pointer(&self->profile, tl_profile_unref);
  self->profile = profile;
  rebuild(self);
}

void tl_row_table_search(TlRowTable *self, const char *text) {
  g_free(self->search);
  self->search = g_strdup(text);
  rebuild(self);
}

const TlProfile *tl_row_table_profile(TlRowTable *self) {
  return self->profile;
}

const TlProfileRow *tl_row_table_selected(TlRowTable *self) {
  return row_of(gtk_single_selection_get_selected_item(self->selection));
}

bool tl_row_table_is_empty(TlRowTable *self) {
  return !self->tree || g_list_model_get_n_items(G_LIST_MODEL(self->tree)) == 0;
}

void tl_row_table_select(TlRowTable *self, guint position) {
  gtk_single_selection_set_selected(self->selection, position);
}

bool tl_row_table_select_at(TlRowTable *self, double x, double y) {
  GtkTreeListRow *tree_row = tl_columns_row_at(self->view, x, y);
  if (tree_row)
    tl_row_table_select(self, gtk_tree_list_row_get_position(tree_row));
  return tree_row != NULL;
}

void tl_row_table_toggle(TlRowTable *self) {
  GtkTreeListRow *tree_row = gtk_single_selection_get_selected_item(self->selection);
  if (tree_row)
    gtk_tree_list_row_set_expanded(tree_row, !gtk_tree_list_row_get_expanded(tree_row));
}

static gboolean on_arrow_key(GtkWidget *widget, GVariant *opens, void *data) {
  GtkTreeListRow *tree_row =
      gtk_single_selection_get_selected_item(TL_ROW_TABLE(widget)->selection);
  if (tree_row)
    gtk_tree_list_row_set_expanded(tree_row, g_variant_get_boolean(opens));
  return tree_row != NULL;
}

static void on_selected(TlRowTable *self) {
  const TlProfileRow *row = self->rebuilding ? NULL : tl_row_table_selected(self);
  if (row) {
    self->due_selection = GTK_INVALID_LIST_POSITION;
    self->selected = mark_of(row);
    g_signal_emit_by_name(self, "selected");
  }
}

static void on_activated(TlRowTable *self, guint position) {
  tl_row_table_select(self, position);
  g_signal_emit_by_name(self, "activated");
}

static gboolean grab_focus(GtkWidget *widget) {
  GtkWidget *list = gtk_widget_get_last_child(GTK_WIDGET(TL_ROW_TABLE(widget)->view));
  return gtk_widget_child_focus(list, GTK_DIR_TAB_FORWARD) || gtk_widget_grab_focus(list);
}

static void dispose(GObject *object) {
  g_clear_handle_id(&TL_ROW_TABLE(object)->giver, g_source_remove);
  G_OBJECT_CLASS(tl_row_table_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  TlRowTable *self = TL_ROW_TABLE(object);
  g_clear_object(&self->tree);
  g_clear_object(&self->top);
  g_clear_pointer(&self->given_profile, tl_profile_unref);
  g_clear_pointer(&self->profile, tl_profile_unref);
  g_hash_table_unref(self->open);
  g_free(self->search);
  G_OBJECT_CLASS(tl_row_table_parent_class)->finalize(object);
}

static void tl_row_table_class_init(TlRowTableClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
  GTK_WIDGET_CLASS(class)->grab_focus = grab_focus;
  g_signal_new("selected", TL_TYPE_ROW_TABLE, 0, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("activated", TL_TYPE_ROW_TABLE, 0, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

/* Before the list sees them, which would scroll sideways. */
static void add_arrow_keys(TlRowTable *self) {
  GtkEventController *keys = gtk_shortcut_controller_new();
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  for (int opens = 0; opens < 2; opens++)
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys),
        gtk_shortcut_new_with_arguments(
            gtk_keyval_trigger_new(opens ? GDK_KEY_Right : GDK_KEY_Left, 0),
            gtk_callback_action_new(on_arrow_key, NULL, NULL), "b", opens));
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

static void tl_row_table_init(TlRowTable *self) {
  self->open = g_hash_table_new(NULL, NULL);
  self->search = g_strdup("");
  g_autoptr(GtkSliceListModel) given = self->given = gtk_slice_list_model_new(NULL, 0, 0);
  self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", false, "can-unselect",
                                 true, "model", given, NULL);
  self->view = GTK_COLUMN_VIEW(gtk_column_view_new(GTK_SELECTION_MODEL(self->selection)));
  gtk_column_view_set_reorderable(self->view, false);
  gtk_widget_add_css_class(GTK_WIDGET(self->view), "profile");
  tl_columns_add(self->view);
  gtk_box_append(GTK_BOX(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                             "hexpand", true, "vexpand", true, NULL));
  add_arrow_keys(self);
  g_signal_connect_object(gtk_column_view_get_sorter(self->view), "changed", G_CALLBACK(rebuild),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->selection, "notify::selected-item", G_CALLBACK(on_selected), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activated), self);
}
