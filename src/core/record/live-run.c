/* A run's mark is a POSIX lock on a file in its folder, for which the kernel names the holder. */
#include "config.h"

#include "core/record/live-run.h"

#include "core/record/arena.h"
#include "core/record/private-folder.h"
#include "core/record/result-name.h"
#include "core/record/shell-words.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>

#define MARK "recorder"
#define ARENA_LINK "arena-link"

TlLiveMark tl_live_run_announce(const TlScratch *scratch) {
  g_autofree char *path = g_build_filename(scratch->folder, MARK, NULL);
  g_autofree char *link = g_build_filename(scratch->folder, ARENA_LINK, NULL);
  int fd =
      symlink(scratch->arena, link) == 0 ? g_open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
  fcntl(fd, F_SETLK, &(struct flock){.l_type = F_WRLCK});
  return fd;
}

static pid_t find_recorder(const char *folder) {
  g_autofree char *path = g_build_filename(folder, MARK, NULL);
  g_auto(TlLiveMark) fd = g_open(path, O_RDONLY | O_CLOEXEC, 0);
  struct flock lock = {.l_type = F_RDLCK};
  return fcntl(fd, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? lock.l_pid : 0;
}

static void live_run_free(void *data) {
  TlLiveRun *run = data;
  g_free(run->folder);
  g_free(run->command);
  g_free(run);
}

GPtrArray *tl_live_run_list(void) {
  GPtrArray *runs = g_ptr_array_new_with_free_func(live_run_free);
  g_auto(GStrv) places = tl_private_folder_places(TL_SCRATCH_FOLDERS);
  for (char **place = places; *place; place++) {
    g_autoptr(GDir) dir = tl_private_folder_is_private(*place) ? g_dir_open(*place, 0, NULL) : NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
      g_autofree char *folder = g_build_filename(*place, name, NULL);
      TlLiveRun run = {find_recorder(folder)};
      g_autoptr(TlRunNotes) notes = run.recorder > 0 ? tl_run_notes_load(folder, NULL) : NULL;
      if (!notes)
        continue;
      run.folder = g_steal_pointer(&folder);
      run.command = tl_shell_words_show(notes->command);
      g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
    }
  }
  return runs;
}

bool tl_live_run_signal(const TlLiveRun *run, int number) {
  return run->recorder > 0 && find_recorder(run->folder) == run->recorder &&
         kill(run->recorder, number) == 0;
}

TlRun *tl_live_run_snapshot(const TlLiveRun *run, const char *path,
                            const TlConversionWatcher *watcher, char **written, GError **error) {
  g_autoptr(TlRunNotes) notes = tl_run_notes_load(run->folder, error);
  if (!notes)
    return NULL;
  g_autofree char *folder = g_path_get_dirname(notes->result);
  g_autofree char *unused = tl_result_name_unused(folder, "snapshot");
  tl_activity_set_text(&notes->result, path ? path : unused);
  notes->ending = TL_ENDING_LET_GO;

  g_autofree char *arena = g_build_filename(run->folder, ARENA_LINK, NULL);
  g_autofree char *spool = g_build_filename(run->folder, "spool", NULL);
  g_autofree char *copy = g_strdup_printf("%s/snapshot-%d", run->folder, getpid());
  TlRun *result = tl_arena_snapshot(arena, spool, copy, error)
                      ? tl_conversion_run(copy, notes, watcher, error)
                      : NULL;
  g_unlink(copy);
  *written = g_strdup(notes->result);
  return result;
}

static bool read_hang(const TlRun *run, void *text) {
  const TlFinding *first = &g_array_index(run->findings, TlFinding, 0);
  *(char **)text = tl_finding_is_hang(first) ? g_strdup(first->text) : NULL;
  return false;
}

char *tl_live_run_explain_hang(int32_t recorder) {
  char *text = NULL;
  g_autoptr(GPtrArray) runs = tl_live_run_list();
  for (guint i = 0; i < runs->len; i++) {
    const TlLiveRun *run = runs->pdata[i];
    g_autofree char *path = g_build_filename(run->folder, "hang.tautline", NULL), *written = NULL;
    if (run->recorder == recorder)
      tl_live_run_snapshot(run, path, &(TlConversionWatcher){.data = &text, .is_wanted = read_hang},
                           &written, NULL);
  }
  return text;
}
