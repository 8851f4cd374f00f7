/* GTK's sorting and filtering models would make an object for each of 10,000 rows. */
#include "gui/profile/row-list.h"

#include "core/analysis/profile/group-name.h"

G_DEFINE_FINAL_TYPE(TlRowItem, tl_row_item, G_TYPE_OBJECT)

static void finalize_item(GObject *object) {
  tl_profile_unref(TL_ROW_ITEM(object)->profile);
  g_clear_pointer(&TL_ROW_ITEM(object)->names, g_hash_table_unref);
  G_OBJECT_CLASS(tl_row_item_parent_class)->finalize(object);
}

static void tl_row_item_class_init(TlRowItemClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize_item;
}

static void tl_row_item_init(TlRowItem *self) {}

const char *tl_row_item_sorting_name(const TlRowItem *item) {
  char *name = g_hash_table_lookup(item->names, item->row);
  if (!name) {
    name = tl_group_name(item->profile->run, item->row->grouping, item->row->key);
    g_hash_table_insert(item->names, (void *)item->row, name);
  }
  return name;
}

/* What the search made of a row. */
enum {
  MATCHES = 1 << 0,
  LEADS_TO_MATCH = 1 << 1,
};

struct _TlRowList {
  GObject parent;
  TlProfile *profile;
  GtkSorter *sorter;
  GHashTable *found; /* row to flags, shared down the tree; NULL without a search */
  TlTime scale;
  GPtrArray *rows;
};

static TlRowItem *new_item(TlRowList *self, const TlProfileRow *row) {
  TlRowItem *item = g_object_new(TL_TYPE_ROW_ITEM, NULL);
  item->profile = tl_profile_ref(self->profile);
  item->row = row;
  item->scale = self->scale;
  return item;
}

static GType get_item_type(GListModel *model) {
  return TL_TYPE_ROW_ITEM;
}

static guint get_n_items(GListModel *model) {
  return TL_ROW_LIST(model)->rows->len;
}

static void *get_item(GListModel *model, guint position) {
  TlRowList *self = TL_ROW_LIST(model);
  return position < self->rows->len ? new_item(self, self->rows->pdata[position]) : NULL;
}

static void init_model(GListModelInterface *interface) {
  interface->get_item_type = get_item_type;
  interface->get_n_items = get_n_items;
  interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(TlRowList, tl_row_list, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, init_model))

static void finalize_list(GObject *object) {
  TlRowList *self = TL_ROW_LIST(object);
  g_ptr_array_unref(self->rows);
  g_clear_pointer(&self->found, g_hash_table_unref);
  g_object_unref(self->sorter);
  tl_profile_unref(self->profile);
  G_OBJECT_CLASS(tl_row_list_parent_class)->finalize(object);
}

static void tl_row_list_class_init(TlRowListClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize_list;
}

static void tl_row_list_init(TlRowList *self) {
  self->rows = g_ptr_array_new();
}

/* Takes text, which may be NULL. */
static bool holds(char *text, const char *folded_search) {
  g_autofree char *owned = text;
  g_autofree char *folded = owned ? g_utf8_casefold(owned, -1) : NULL;
  return folded && strstr(folded, folded_search);
}

typedef struct {
  const char *folded;
  GHashTable *verdicts[2]; /* by key, for the two groupings: a group recurs under many parents */
} Search;

static bool matches(const TlProfile *profile, const TlProfileRow *row, const Search *search) {
  GHashTable *verdicts = search->verdicts[row->grouping == profile->query->primary];
  void *verdict;
  if (!g_hash_table_lookup_extended(verdicts, &row->key, NULL, &verdict)) {
    verdict = GINT_TO_POINTER(
        holds(tl_group_distinct_name(profile->run, row->grouping, row->key), search->folded) ||
        holds(tl_group_note(profile->run, row->grouping, row->key), search->folded));
    g_hash_table_insert(verdicts, (void *)&row->key, verdict);
  }
  return verdict;
}

/* Returns whether any child was found. */
static bool search_below(TlRowList *self, const TlProfileRow *parent, const Search *search) {
  bool any = false;
  for (guint i = 0; parent->children && i < parent->children->len; i++) {
    TlProfileRow *row = parent->children->pdata[i];
    unsigned flags = search_below(self, row, search) ? LEADS_TO_MATCH : 0;
    if (matches(self->profile, row, search))
      flags |= MATCHES;
    any = any || flags;
    if (flags)
      g_hash_table_insert(self->found, row, GUINT_TO_POINTER(flags));
  }
  return any;
}

static unsigned flags_of(TlRowList *self, const TlProfileRow *row) {
  return self->found ? GPOINTER_TO_UINT(g_hash_table_lookup(self->found, row)) : 0;
}

typedef struct {
  GtkSorter *sorter;
  TlRowItem *left, *right;
} Scales;

static int compare(gconstpointer first, gconstpointer second, void *data) {
  Scales *scales = data;
  scales->left->row = *(TlProfileRow *const *)first;
  scales->right->row = *(TlProfileRow *const *)second;
  return gtk_sorter_compare(scales->sorter, scales->left, scales->right);
}

static TlRowList *fill(TlRowList *self, const TlProfileRow *parent) {
  bool all = !self->found;
  for (const TlProfileRow *above = parent; above && !all; above = above->parent)
    all = flags_of(self, above) & MATCHES;
  for (guint i = 0; parent->children && i < parent->children->len; i++)
    if (all || flags_of(self, parent->children->pdata[i]))
      g_ptr_array_add(self->rows, parent->children->pdata[i]);

  if (gtk_sorter_get_order(self->sorter) != GTK_SORTER_ORDER_NONE) {
    g_autoptr(TlRowItem) left = new_item(self, NULL);
    g_autoptr(TlRowItem) right = new_item(self, NULL);
    left->names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    right->names = g_hash_table_ref(left->names);
    g_ptr_array_sort_with_data(self->rows, compare, &(Scales){self->sorter, left, right});
  }
  return self;
}

static TlRowList *new_list(TlProfile *profile, GtkSorter *sorter) {
  TlRowList *self = g_object_new(TL_TYPE_ROW_LIST, NULL);
  self->profile = tl_profile_ref(profile);
  self->sorter = g_object_ref(sorter);
  return self;
}

TlRowList *tl_row_list_new(TlProfile *profile, GtkSorter *sorter, const char *search) {
  TlRowList *self = new_list(profile, sorter);
  const GPtrArray *rows = profile->total->children;
  for (guint i = 0; rows && i < rows->len; i++)
    self->scale = MAX(self->scale, ((const TlProfileRow *)rows->pdata[i])->time);
  g_autofree char *folded = g_strstrip(g_utf8_casefold(search, -1));
  if (*folded) {
    self->found = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) first = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) second = g_hash_table_new(g_int64_hash, g_int64_equal);
    search_below(self, profile->total, &(Search){folded, {first, second}});
  }
  return fill(self, profile->total);
}

TlRowList *tl_row_list_new_below(TlRowList *top, const TlProfileRow *row) {
  if (!row->children)
    return NULL;
  TlRowList *self = new_list(top->profile, top->sorter);
  self->found = top->found ? g_hash_table_ref(top->found) : NULL;
  self->scale = top->scale;
  return fill(self, row);
}

const TlProfileRow *tl_row_list_row(TlRowList *self, guint position) {
  return self->rows->pdata[position];
}

bool tl_row_list_leads_to_match(TlRowList *self, const TlProfileRow *row) {
  return flags_of(self, row) & LEADS_TO_MATCH;
}
