/* Debug information does not say what an address on the heap is. It does say which members of the
 * right type the variables in scope lead to, and the source line says which of those is meant. */
#include "core/symbols/heap-name.h"

#include "core/symbols/die-name.h"
#include "core/symbols/die.h"
#include "core/symbols/runtime.h"

#define MOST_STEPS 3

static const char *const type_names[TL_N_OBJECT_TYPES] = {
    [TL_OBJECT_MUTEX] = (" pthread_mutex_t mtx_t mutex recursive_mutex timed_mutex "
                         "recursive_timed_mutex GMutex Mutex "),
    [TL_OBJECT_RWLOCK] = " pthread_rwlock_t shared_mutex shared_timed_mutex RwLock ",
    [TL_OBJECT_SPINLOCK] = " pthread_spinlock_t ",
    [TL_OBJECT_CONDITION] = " pthread_cond_t cnd_t condition_variable GCond Condvar CondVar ",
    [TL_OBJECT_SEMAPHORE] = " sem_t counting_semaphore ",
    [TL_OBJECT_BARRIER] = " pthread_barrier_t barrier Barrier ",
    [TL_OBJECT_LATCH] = " latch ",
};

typedef struct {
  TlDebugInfo *info;
  const char *wanted, *line;
  GHashTable *visited;
  char *found[2]; /* [1] is of those that the line names */
  bool in_doubt[2];
} Search;

static bool is_in_line(const char *line, const char *word) {
  size_t length = strlen(word);
  for (const char *at = line; length && at && (at = strstr(at, word)); at++) {
    bool starts = at == line || !(g_ascii_isalnum(at[-1]) || at[-1] == '_' || at[-1] == ':');
    if (starts && !g_ascii_isalnum(at[length]) && at[length] != '_' && at[length] != '(')
      return true;
  }
  return false;
}

/* Takes name, which is NULL for a variable that may be any such object. */
static void consider(Search *search, Dwarf_Die *die, char *name) {
  const char *word = dwarf_diename(die);
  for (int i = 0; i < 1 + (word && is_in_line(search->line, word)); i++) {
    search->in_doubt[i] |= !name || (search->found[i] && !g_str_equal(search->found[i], name));
    if (!search->found[i])
      search->found[i] = g_strdup(name);
  }
  g_free(name);
}

static bool is_wanted(const Search *search, Dwarf_Die *type) {
  const char *name = dwarf_diename(type);
  g_autofree char *word = name ? g_strdup_printf(" %.*s ", (int)strcspn(name, "<"), name) : NULL;
  return word && strstr(search->wanted, word);
}

/* Passes through pointers, arrays, aliases and the library's smart pointers. alias is the last. */
static bool reaches_wanted(const Search *search, Dwarf_Die *type, Dwarf_Die *alias) {
  for (unsigned depth = 0; depth < TL_DEBUG_INFO_MAX_DEPTH; depth++) {
    tl_die_follow(type, DW_AT_signature, type);
    if (is_wanted(search, type))
      return true;
    if (dwarf_tag(type) == DW_TAG_typedef)
      *alias = *type;
    const char *name = dwarf_diename(type);
    bool is_smart = name && g_regex_match_simple("^((shared|unique)_ptr|Arc)<", name, 0, 0);
    Dwarf_Die child;
    TL_DIE_FOR_CHILDREN(&child, type) {
      if (!is_smart || dwarf_tag(&child) == DW_TAG_template_type_parameter)
        break;
    }
    if (!tl_die_follow(is_smart ? &child : type, DW_AT_type, type))
      break;
  }
  return false;
}

static char *member_name(const Search *search, Dwarf_Die *owner, Dwarf_Die *member) {
  g_autofree char *type = dwarf_diename(owner) ? tl_die_name(search->info, owner) : NULL;
  return type && dwarf_diename(member) ? g_strconcat(type, "::", dwarf_diename(member), NULL)
                                       : NULL;
}

/* Looks at a variable or, with an owner, a member. */
static void explore(Search *search, Dwarf_Die *die, Dwarf_Die *owner, unsigned steps) {
  Dwarf_Die type, alias = {0}, member;
  if (!tl_die_follow(die, DW_AT_type, &type))
    return;
  if (reaches_wanted(search, &type, &alias)) {
    consider(search, die, owner ? member_name(search, owner, die) : NULL);
    return;
  }
  const char *file = tl_debug_info_file(search->info, &type, DW_AT_decl_file);
  if (steps == MOST_STEPS || (file && tl_runtime_owns_source(file)) ||
      !g_hash_table_add(search->visited, (char *)type.addr + steps))
    return;
  TL_DIE_FOR_CHILDREN(&member, &type) {
    if (dwarf_tag(&member) == DW_TAG_member || dwarf_tag(&member) == DW_TAG_inheritance)
      explore(search, &member, dwarf_diename(&type) || !alias.addr ? &type : &alias, steps + 1);
  }
}

char *tl_heap_name_find(TlDebugInfo *info, GArray *scopes, TlObjectType type, const char *line) {
  g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
  Search search = {info, type_names[type], line, visited};
  for (guint i = 0; search.wanted && i < scopes->len; i++) {
    Dwarf_Die variable;
    TL_DIE_FOR_CHILDREN(&variable, &g_array_index(scopes, Dwarf_Die, i)) {
      if (dwarf_tag(&variable) == DW_TAG_variable ||
          dwarf_tag(&variable) == DW_TAG_formal_parameter)
        explore(&search, &variable, NULL, 0);
    }
  }
  /* A line that names none of them may have got its object from anywhere. */
  int best = line != NULL;
  g_free(search.found[!best]);
  g_autofree char *name = search.found[best];
  return search.in_doubt[best] ? NULL : g_steal_pointer(&name);
}
