/* The files of a run that has no result yet. */
#include "config.h"

#include "core/record/scratch.h"

#include "core/record/activity-check.h"
#include "core/record/private-folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#define LOCK "lock"

static char *memory_folder(const char *folder) {
  g_autofree char *name = g_path_get_basename(folder);
  return g_strdup_printf("/dev/shm/tautline-%u-%s", geteuid(), name);
}

static TlScratch *take(const char *folder, int flags, GError **error) {
  g_autofree char *lock = g_build_filename(folder, LOCK, NULL);
  g_autoptr(TlScratch) scratch = g_new0(TlScratch, 1);
  scratch->lock = open(lock, O_RDWR | O_CLOEXEC | flags, 0600);
  /* A new one is empty, so whoever else has just locked it is only looking. */
  if (scratch->lock < 0 || flock(scratch->lock, LOCK_EX | (flags & O_CREAT ? 0 : LOCK_NB)) != 0) {
    if (errno == EWOULDBLOCK)
      g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_BUSY,
                          _("That run is being recorded or recovered right now."));
    else
      tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot use “%s”: %s."), folder,
                     g_strerror(errno));
    return NULL;
  }
  scratch->folder = g_strdup(folder);
  scratch->spool = g_build_filename(folder, "spool", NULL);
  return g_steal_pointer(&scratch);
}

TlScratch *tl_scratch_new(bool in_memory, GError **error) {
  g_autofree char *parent = tl_private_folder_make(TL_SCRATCH_FOLDERS, "", error);
  if (!parent)
    return NULL;
  g_autofree char *folder = g_build_filename(parent, "XXXXXX", NULL);
  if (!g_mkdtemp(folder)) {
    tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot write “%s”: %s."), parent,
                   g_strerror(errno));
    return NULL;
  }
  TlScratch *scratch = take(folder, O_CREAT, error);
  if (!scratch) {
    rmdir(folder);
    return NULL;
  }
  g_autofree char *memory = memory_folder(folder);
  in_memory = in_memory && mkdir(memory, S_IRWXU) == 0;
  scratch->arena = g_build_filename(in_memory ? memory : folder, "arena", NULL);
  return scratch;
}

TlScratch *tl_scratch_open(const char *folder, GError **error) {
  g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
  g_autofree char *parent = g_path_get_dirname(absolute);
  g_auto(GStrv) places = tl_private_folder_places(TL_SCRATCH_FOLDERS);
  if (!g_strv_contains((const char *const *)places, parent) ||
      !tl_private_folder_is_private(parent) || !tl_private_folder_is_private(absolute)) {
    tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("“%s” holds no run of yours."), folder);
    return NULL;
  }
  TlScratch *scratch = take(absolute, 0, error);
  g_autofree char *memory = memory_folder(absolute);
  if (scratch)
    scratch->arena =
        g_build_filename(tl_private_folder_is_private(memory) ? memory : absolute, "arena", NULL);
  return scratch;
}

void tl_scratch_free(TlScratch *scratch) {
  if (scratch->lock >= 0)
    close(scratch->lock);
  g_free(scratch->folder);
  g_free(scratch->spool);
  g_free(scratch->arena);
  g_free(scratch);
}

uint64_t tl_scratch_room(const TlScratch *scratch) {
  struct statvfs disk;
  return fstatvfs(scratch->lock, &disk) == 0 ? (uint64_t)disk.f_bavail * disk.f_frsize : 0;
}

void tl_scratch_remove_arena(const TlScratch *scratch) {
  g_autofree char *folder = g_path_get_dirname(scratch->arena);
  unlink(scratch->arena);
  if (!g_str_equal(folder, scratch->folder))
    rmdir(folder);
}

void tl_scratch_remove(const TlScratch *scratch) {
  tl_scratch_remove_arena(scratch);
  /* Without its spool it is no run, so an interrupted removal is not recovered a second time. */
  unlink(scratch->spool);
  g_autoptr(GDir) dir = g_dir_open(scratch->folder, 0, NULL);
  for (const char *name; dir && (name = g_dir_read_name(dir));) {
    g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
    if (!g_str_equal(name, LOCK))
      unlink(path);
  }
  g_autofree char *lock = g_build_filename(scratch->folder, LOCK, NULL);
  unlink(lock);
  rmdir(scratch->folder);
}
