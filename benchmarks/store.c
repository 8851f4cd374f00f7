/* Times saving, opening and querying results: a tiny one, one with ten million waits, and one with
 * a million objects and ten thousand threads. Give it a folder to work in. */
#include "core/store/store.h"

#include "core/store/query.h"
#include "support/written-run.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void print_since(int64_t start, const char *what) {
  printf("%10.1f ms  %s\n", (double)(g_get_monotonic_time() - start) / 1000, what);
}

static void check(const GError *error) {
  if (error)
    g_error("%s", error->message);
}

static void measure(const char *title, TlRun *run, const char *path, const char *const *queries) {
  g_autoptr(GError) error = NULL;
  printf("%s\n", title);
  int64_t start = g_get_monotonic_time();
  tl_store_save(run, path, &error);
  check(error);
  print_since(start, "save");
  tl_run_unref(run);
  struct stat status;
  if (stat(path, &status) == 0)
    printf("%10.2f MB\n", (double)status.st_size / 1e6);

  start = g_get_monotonic_time();
  g_autoptr(TlRun) opened = tl_store_open(path, &error);
  check(error);
  print_since(start, "open");
  for (; *queries; queries++) {
    start = g_get_monotonic_time();
    g_autoptr(TlQuery) query = tl_query_new(path, *queries, &error);
    while (query && tl_query_next(query, &error))
      continue;
    check(error);
    print_since(start, *queries);
  }
  unlink(path);
}

static TlRun *crowded_run(uint32_t threads, uint32_t objects) {
  TlRun *run = written_run_new(10 * (TlTime)objects, 4);
  TlStackId stack = written_stack(run, "work", 7);
  for (uint32_t i = 0; i < threads; i++)
    written_thread(run, "worker", i > 0, 0, run->wall);
  for (uint32_t i = 0; i < objects; i++) {
    TlObjectId object = written_object(run, NULL, TL_OBJECT_MUTEX);
    tl_run_object(run, object)->created_stack = stack;
    tl_run_object(run, object)->address = 0x7f0000000000 + 64 * (uint64_t)i;
    TlTime time = 10 * (TlTime)i;
    written_wait(run, 1 + i % threads, (TlWait){time, time + 5, .object = object, .stack = stack});
  }
  tl_run_seal(run);
  return run;
}

int main(int argc, char **argv) {
  g_autofree char *path =
      g_strdup_printf("%s/benchmark-%d.tautline", argc > 1 ? argv[1] : g_get_tmp_dir(), getpid());
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  measure("1 thread", written_run_random(shelf, 1, 1, 1), path, (const char *[]){NULL});
  measure("10 million waits, 16 threads", written_run_random(shelf, 1, 16, 10000000), path,
          (const char *[]){
              "SELECT sum(end_ns - start_ns) FROM waits",
              "SELECT count(*) FROM waits WHERE end_ns > 2e9 AND start_ns < 2.01e9",
              "SELECT count(*) FROM waits JOIN objects ON id = object_id WHERE name = 'lock_3'",
              "SELECT sum(end_ns - start_ns) FROM critical_path WHERE category = 'impact'", NULL});
  measure("1 million objects and waits, 10,000 threads", crowded_run(10000, 1000000), path,
          (const char *[]){
              "SELECT name FROM objects ORDER BY wait_ns DESC LIMIT 10",
              "SELECT sum((SELECT count(*) FROM waits WHERE object_id = id)) FROM objects", NULL});
  return 0;
}
