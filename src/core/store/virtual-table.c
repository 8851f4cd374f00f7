/* Turns a query's conditions into the filter of a scan, and tells the planner what each costs.
 *
 * SQLite tests every condition again, so a filter only has to be no narrower than the query.
 */
#include "core/store/virtual-table.h"

#include "core/store/event-scan.h"
#include "core/store/schema.h"

/* What a condition says about the events. A plan is a string of these, one for each argument. */
enum {
  USELESS = 0,
  THREAD = 't',
  OBJECT = 'o',
  AFTER = '>',
  BEFORE = '<',
  AT = '=',
};

typedef struct {
  const TlEventTable *table;
  const TlRun *run;
} Module;

typedef struct {
  sqlite3_vtab base;
  const TlAttribute *attributes;
  TlEventSource source;
  double rows;
} Table;

typedef struct {
  sqlite3_vtab_cursor base;
  TlEventScan *scan;
  const TlEvent *event;
} Cursor;

static int table_connect(sqlite3 *database, void *data, int argc, const char *const *argv,
                         sqlite3_vtab **out, char **message) {
  const Module *module = data;
  g_autoptr(GString) sql = g_string_new("CREATE TABLE events(");
  tl_attributes_declare(module->table->attributes, sql);
  int status = sqlite3_declare_vtab(database, g_string_append_c(sql, ')')->str);
  if (status != SQLITE_OK)
    return status;

  Table *table = g_new(Table, 1);
  *table = (Table){.attributes = module->table->attributes,
                   .source = {module->run, module->table->kind}};
  for (TlThreadId thread = 0; thread <= TL_LAST_ID(module->run->threads); thread++)
    table->rows +=
        (double)tl_stream_length(tl_run_stream(module->run, module->table->kind, thread));
  *out = &table->base;
  return SQLITE_OK;
}

static int table_disconnect(sqlite3_vtab *base) {
  tl_event_source_clear(&((Table *)base)->source);
  g_free(base);
  return SQLITE_OK;
}

static bool is_column(const Table *table, int column, const char *name) {
  return column >= 0 && g_str_equal(table->attributes[column].name, name);
}

static bool is_time(const Table *table, int column) {
  return is_column(table, column, "start_ns") || is_column(table, column, "end_ns") ||
         is_column(table, column, "time_ns");
}

/* As no event ends before it starts, a bound on either time bounds the scan. */
static char classify(const Table *table, const struct sqlite3_index_constraint *condition) {
  int column = condition->iColumn;
  switch (condition->usable ? condition->op : 0) {
  case SQLITE_INDEX_CONSTRAINT_EQ:
    if (is_column(table, column, "thread_id"))
      return THREAD;
    if (is_column(table, column, "object_id"))
      return OBJECT;
    return is_time(table, column) ? AT : USELESS;
  case SQLITE_INDEX_CONSTRAINT_GE:
  case SQLITE_INDEX_CONSTRAINT_GT:
    return is_time(table, column) ? AFTER : USELESS;
  case SQLITE_INDEX_CONSTRAINT_LE:
  case SQLITE_INDEX_CONSTRAINT_LT:
    return is_time(table, column) ? BEFORE : USELESS;
  default:
    return USELESS;
  }
}

/* Picking by object, or from the path by thread, still unpacks most chunks. Saying so keeps a join
 * with objects from making one pass for each. */
static void estimate(const Table *table, const char *plan, sqlite3_index_info *info) {
  bool after = strchr(plan, AFTER), before = strchr(plan, BEFORE);
  double share = strchr(plan, AT) || (after && before) ? 0.001 : after || before ? 0.3 : 1;
  double unpacked = table->rows * share, given = unpacked;
  if (strchr(plan, THREAD)) {
    given /= table->source.run->threads->len;
    if (tl_event_source_is_by_thread(&table->source))
      unpacked = given;
  }
  if (strchr(plan, OBJECT))
    given /= table->source.run->objects->len;
  info->estimatedRows = (sqlite3_int64)given + 1;
  info->estimatedCost = 10 + unpacked + given;
}

static int table_plan(sqlite3_vtab *base, sqlite3_index_info *info) {
  const Table *table = (Table *)base;
  g_autoptr(GString) plan = g_string_new(NULL);
  for (int i = 0; i < info->nConstraint; i++) {
    char use = classify(table, &info->aConstraint[i]);
    if (use != USELESS)
      info->aConstraintUsage[i].argvIndex = (int)g_string_append_c(plan, use)->len;
  }
  estimate(table, plan->str, info);
  info->orderByConsumed = !tl_event_source_is_by_thread(&table->source) && info->nOrderBy == 1 &&
                          !info->aOrderBy[0].desc && is_time(table, info->aOrderBy[0].iColumn);
  info->idxStr = sqlite3_mprintf("%s", plan->str);
  info->needToFreeIdxStr = true;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int cursor_open(sqlite3_vtab *table, sqlite3_vtab_cursor **out) {
  *out = g_malloc0(sizeof(Cursor));
  return SQLITE_OK;
}

static int cursor_close(sqlite3_vtab_cursor *base) {
  g_clear_pointer(&((Cursor *)base)->scan, tl_event_scan_free);
  g_free(base);
  return SQLITE_OK;
}

static int cursor_next(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  cursor->event = tl_event_scan_next(cursor->scan);
  return SQLITE_OK;
}

/* False if nothing can match. Cutting a fraction off keeps both bounds wide enough. */
static bool narrow(TlEventFilter *filter, char use, sqlite3_value *argument) {
  int type = sqlite3_value_type(argument);
  if (type != SQLITE_INTEGER && type != SQLITE_FLOAT)
    return type != SQLITE_NULL;
  int64_t number = sqlite3_value_int64(argument);
  if (use == THREAD || use == OBJECT) {
    *(use == THREAD ? &filter->thread : &filter->object) = (uint32_t)number;
    return number > 0 && number <= UINT32_MAX;
  }
  if (use != BEFORE)
    filter->earliest_end = MAX(filter->earliest_end, number);
  if (use != AFTER)
    filter->latest_start = MIN(filter->latest_start, number);
  return true;
}

static int cursor_start(sqlite3_vtab_cursor *base, int unused, const char *plan, int argc,
                        sqlite3_value **argv) {
  Cursor *cursor = (Cursor *)base;
  g_clear_pointer(&cursor->scan, tl_event_scan_free);
  cursor->event = NULL;
  TlEventFilter filter = {.latest_start = TL_TIME_MAX};
  for (int i = 0; i < argc; i++)
    if (!narrow(&filter, plan[i], argv[i]))
      return SQLITE_OK;
  cursor->scan = tl_event_scan_new(&((Table *)base->pVtab)->source, &filter);
  return cursor_next(base);
}

static int cursor_is_done(sqlite3_vtab_cursor *base) {
  return !((Cursor *)base)->event;
}

static int cursor_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  const Table *table = (Table *)base->pVtab;
  TlValue value =
      tl_attribute_get(&table->attributes[column], table->source.run, 0, ((Cursor *)base)->event);
  if (value.type == TL_VALUE_INTEGER)
    sqlite3_result_int64(context, value.integer);
  else if (value.type == TL_VALUE_TEXT)
    sqlite3_result_text(context, value.text, -1, value.to_free ? g_free : SQLITE_STATIC);
  return SQLITE_OK;
}

static int cursor_number(sqlite3_vtab_cursor *base, sqlite3_int64 *number) {
  *number = ((Cursor *)base)->event->number;
  return SQLITE_OK;
}

void tl_virtual_tables_add(sqlite3 *database, const TlRun *run) {
  static const sqlite3_module methods = {
      .xConnect = table_connect,
      .xDisconnect = table_disconnect,
      .xBestIndex = table_plan,
      .xOpen = cursor_open,
      .xClose = cursor_close,
      .xFilter = cursor_start,
      .xNext = cursor_next,
      .xEof = cursor_is_done,
      .xColumn = cursor_column,
      .xRowid = cursor_number,
  };
  for (const TlEventTable *table = tl_schema_event_tables; table->name; table++)
    sqlite3_create_module_v2(database, table->name, &methods,
                             g_memdup2(&(Module){table, run}, sizeof(Module)), g_free);
}
