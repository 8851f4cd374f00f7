/* Runs that were recorded but have no result. */
#include "core/record/recovery.h"

#include "core/record/arena.h"
#include "core/record/conversion.h"
#include "core/record/private-folder.h"
#include "core/record/result-name.h"
#include "core/record/scratch.h"
#include "core/record/shell-words.h"
#include "core/store/store.h"

#include <sys/stat.h>

/* Longer than a recorder can take between making its folder and locking it. */
#define SETTLED_SECONDS 60

/* Whether any process has the arena mapped. Its folder's name is enough to know it by. */
static bool is_in_use(const TlScratch *scratch) {
  g_autofree char *name = g_path_get_basename(scratch->folder);
  g_autofree char *ending = g_strconcat(name, "/arena\n", NULL);
  g_autoptr(GDir) proc =
      g_file_test(scratch->arena, G_FILE_TEST_EXISTS) ? g_dir_open("/proc", 0, NULL) : NULL;
  for (const char *pid; proc && (pid = g_dir_read_name(proc));) {
    g_autofree char *path = g_build_filename("/proc", pid, "maps", NULL);
    g_autofree char *maps = NULL;
    if (g_ascii_isdigit(*pid) && g_file_get_contents(path, &maps, NULL, NULL) &&
        strstr(maps, ending))
      return true;
  }
  return false;
}

static bool has_settled(const char *folder) {
  struct stat status;
  return stat(folder, &status) == 0 &&
         g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > SETTLED_SECONDS;
}

static void add_if_lost(GPtrArray *runs, const char *folder) {
  g_autoptr(TlScratch) scratch = tl_scratch_open(folder, NULL);
  if (!scratch)
    return;
  g_autoptr(TlRunNotes) notes = tl_run_notes_load(folder, NULL);
  if (!notes || !g_file_test(scratch->spool, G_FILE_TEST_EXISTS)) {
    /* Its recorder was killed before the launch, or while clearing up. */
    if (has_settled(folder))
      tl_scratch_remove(scratch);
    return;
  }
  TlLostRun run = {
      .folder = g_strdup(folder),
      .command = tl_shell_words_show(notes->command),
      .recorded_at = notes->recorded_at,
      .running = is_in_use(scratch),
      .unattended = notes->ending == TL_ENDING_UNATTENDED,
  };
  g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
}

static void free_lost_run(void *data) {
  TlLostRun *run = data;
  g_free(run->folder);
  g_free(run->command);
  g_free(run);
}

static int oldest_first(const void *one, const void *other) {
  const TlLostRun *a = *(TlLostRun *const *)one;
  const TlLostRun *b = *(TlLostRun *const *)other;
  return (a->recorded_at > b->recorded_at) - (a->recorded_at < b->recorded_at);
}

GPtrArray *tl_recovery_list(void) {
  GPtrArray *runs = g_ptr_array_new_with_free_func(free_lost_run);
  g_auto(GStrv) places = tl_private_folder_places(TL_SCRATCH_FOLDERS);
  for (char **place = places; *place; place++) {
    g_autoptr(GDir) dir = g_dir_open(*place, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
      g_autofree char *folder = g_build_filename(*place, name, NULL);
      add_if_lost(runs, folder);
    }
  }
  g_ptr_array_sort(runs, oldest_first);
  return runs;
}

/* After a restart the arena is gone, and the spool is all there is. */
static bool finish_arena(const TlScratch *scratch, GError **error) {
  if (!g_file_test(scratch->arena, G_FILE_TEST_EXISTS))
    return true;
  g_autoptr(TlArena) arena = tl_arena_reopen(scratch->arena, scratch->spool, error);
  if (!arena)
    return false;
  tl_arena_finish(arena);
  tl_scratch_remove_arena(scratch);
  return true;
}

char *tl_recovery_recover(const char *folder, const char *result, GCancellable *cancellable,
                          GError **error) {
  g_autoptr(TlScratch) scratch = tl_scratch_open(folder, error);
  g_autoptr(TlRunNotes) notes = scratch ? tl_run_notes_load(folder, error) : NULL;
  if (!notes)
    return NULL;
  g_autofree char *path = result ? g_strdup(result) : tl_result_name_near(notes->result);
  if (!tl_store_check_new(path, error) || !finish_arena(scratch, error))
    return NULL;
  tl_activity_set_text(&notes->result, path);
  g_autoptr(TlRun) run = tl_conversion_run(
      scratch->spool, notes, &(TlConversionWatcher){.cancellable = cancellable}, error);
  if (!run)
    return NULL;
  tl_scratch_remove(scratch);
  return g_strdup(notes->result);
}

bool tl_recovery_discard(const char *folder, GError **error) {
  g_autoptr(TlScratch) scratch = tl_scratch_open(folder, error);
  if (!scratch)
    return false;
  /* A target that still runs would go on filling memory that nobody can read. */
  if (is_in_use(scratch))
    finish_arena(scratch, NULL);
  tl_scratch_remove(scratch);
  return true;
}
