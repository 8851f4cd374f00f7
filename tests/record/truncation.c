/* A spool that is cut at any byte gives what it holds, and says that the rest is missing. */
#include "core/analysis/analysis.h"
#include "core/record/arena.h"
#include "support/bare-import.h"
#include "support/scratch-folder.h"

#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *collector, *subject;

static char *record_spool(void) {
  g_autofree char *path = scratch_path("arena");
  char *spool = scratch_path("spool");
  const TlArenaOptions options = {.level = TL_LEVEL_API, .cpus = 2};
  g_autoptr(TlArena) arena = tl_arena_create(path, spool, &options, NULL);
  g_assert_nonnull(arena);
  g_auto(GStrv) environment = g_environ_setenv(NULL, "LD_PRELOAD", collector, true);
  environment = g_environ_setenv(environment, TL_ARENA_VARIABLE, path, true);
  const char *words[] = {subject, "5", NULL};
  GPid pid;
  tl_arena_start(arena);
  g_assert_true(g_spawn_async(NULL, (char **)words, environment,
                              G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL,
                              &pid, NULL));
  tl_arena_set_target(arena, pid);
  g_assert_no_errno(waitpid(pid, NULL, 0));
  tl_arena_note_exit(arena, pid);
  tl_arena_finish(arena);
  return spool;
}

/* How many threads the spool holds, or -1 if it is refused. */
static int import(const char *spool, bool *complete) {
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = tl_run_new(shelf);
  *complete = false;
  if (!tl_import_spool(spool, &bare_import, run, NULL, NULL))
    return -1;
  tl_analysis_complete(run);
  *complete = run->complete;
  return (int)TL_LAST_ID(run->threads);
}

static void test_every_offset(void) {
  g_autofree char *spool = record_spool();
  GStatBuf status;
  g_assert_no_errno(g_stat(spool, &status));
  bool complete;
  int threads = import(spool, &complete), partial = 0;
  g_assert_cmpint(threads, ==, 2);
  g_assert_true(complete);
  for (off_t size = status.st_size - 1; size >= 0; size--) {
    g_assert_no_errno(truncate(spool, size));
    const int left = import(spool, &complete);
    g_assert_false(complete);
    g_assert_cmpint(left, <=, threads);
    partial += left > 0;
    threads = left;
  }
  g_assert_cmpint(partial, >, 100);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_assert_cmpint(argc, ==, 3);
  g_autofree char *absolute = g_canonicalize_filename(argv[1], NULL);
  collector = absolute;
  subject = argv[2];
  g_test_add_func("/truncation/every-offset", test_every_offset);
  return g_test_run();
}
