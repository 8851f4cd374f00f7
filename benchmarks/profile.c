/* Times profiles of a large result: profile FILE [THREADS WAITS].
 *
 * With the two numbers it first writes FILE as a random run. Without, it opens FILE and asks what
 * the window asks, each question with a cold cache, and prints its own peak memory.
 */
#include "core/analysis/replay/what-if.h"
#include "core/report/summary.h"
#include "core/store/store.h"
#include "support/written-run.h"

#include <stdio.h>
#include <sys/resource.h>

#define MOST_WAITS_TO_REPLAY 20000000

static void report(const char *what, gint64 since) {
  printf("%-44s %7.1f ms\n", what, (double)(g_get_monotonic_time() - since) / 1000);
}

static bool write_result(const char *path, uint32_t threads, uint64_t waits, GError **error) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = written_run_random(shelf, 1, threads, waits);
  return tl_store_save(run, path, error);
}

static void time_query(const char *path, const char *what, TlProfileQuery query) {
  g_autoptr(TlRun) run = tl_store_open(path, NULL);
  gint64 start = g_get_monotonic_time();
  g_autoptr(TlProfile) profile = tl_profile_new(run, &query, NULL);
  report(what, start);
}

static void time_queries(const char *path, TlTime wall) {
  TlProfileQuery query = TL_PROFILE_QUERY_ALL;
  for (query.primary = TL_GROUP_NONE + 1; query.primary < TL_N_GROUPINGS; query.primary++)
    time_query(path, tl_grouping_keyword(query.primary), query);

  g_autoptr(GArray) object = g_array_new(false, false, sizeof(TlFilter));
  g_autoptr(GArray) thread = g_array_new(false, false, sizeof(TlFilter));
  tl_filters_add(object, &(TlFilter){TL_GROUP_OBJECT, 1});
  tl_filters_add(thread, &(TlFilter){TL_GROUP_THREAD, 2});
  const TlRange all = TL_RANGE_ALL, dragged = {wall / 7, wall / 7 * 5};
  const struct {
    const char *what;
    TlProfileQuery query;
  } others[] = {
      {"object,source", {TL_SCOPE_PATH, TL_GROUP_OBJECT, TL_GROUP_SOURCE, all}},
      {"thread,object", {TL_SCOPE_PATH, TL_GROUP_THREAD, TL_GROUP_OBJECT, all}},
      {"source, of one object", {TL_SCOPE_PATH, TL_GROUP_SOURCE, 0, all, .filters = object}},
      {"object, of one thread", {TL_SCOPE_PATH, TL_GROUP_OBJECT, 0, all, .filters = thread}},
      {"object, in a range", {TL_SCOPE_PATH, TL_GROUP_OBJECT, 0, dragged}},
      {"object, on 16 processors", {TL_SCOPE_PATH, TL_GROUP_OBJECT, 0, all, .cpus = 16}},
      {"object, all threads", {TL_SCOPE_THREADS, TL_GROUP_OBJECT, 0, all}},
      {"thread, all threads", {TL_SCOPE_THREADS, TL_GROUP_THREAD, 0, all}},
      {"concurrency, all threads", {TL_SCOPE_THREADS, TL_GROUP_CONCURRENCY, 0, all}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    time_query(path, others[i].what, others[i].query);
}

static void time_replay(TlRun *run) {
  gint64 start = g_get_monotonic_time();
  g_autoptr(TlWhatIf) what_if = tl_what_if_new(run, NULL);
  report("preparing a replay", start);
  g_autoptr(GArray) changes = tl_changes_new();
  g_array_append_vals(changes, &(TlChange){TL_CHANGE_CPUS, .amount = 4}, 1);
  start = g_get_monotonic_time();
  g_auto(TlPrediction) prediction = tl_what_if_predict(what_if, changes, NULL);
  report("one prediction", start);
}

static bool time_result(const char *path, GError **error) {
  gint64 start = g_get_monotonic_time();
  g_autoptr(TlRun) run = tl_store_open(path, error);
  if (!run)
    return false;
  tl_summary_free(tl_summary_new(run, NULL, NULL));
  report("opening, and the summary", start);
  time_queries(path, run->wall);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%-44s %7ld MB\n", "peak memory", usage.ru_maxrss / 1024);
  if (tl_run_count(run, TL_STREAM_WAITS) <= MOST_WAITS_TO_REPLAY)
    time_replay(run);
  return true;
}

int main(int argc, char **argv) {
  if (argc != 2 && argc != 4) {
    fprintf(stderr, "usage: %s FILE [THREADS WAITS]\n", argv[0]);
    return 2;
  }
  g_autoptr(GError) error = NULL;
  if (argc == 2 ? time_result(argv[1], &error)
                : write_result(argv[1], (uint32_t)g_ascii_strtoull(argv[2], NULL, 10),
                               g_ascii_strtoull(argv[3], NULL, 10), &error))
    return 0;
  fprintf(stderr, "%s\n", error->message);
  return 1;
}
