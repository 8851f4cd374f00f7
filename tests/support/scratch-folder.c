#include "support/scratch-folder.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static char *folder;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  return remove(path);
}

static void remove_folder(void *unused) {
  g_assert_no_errno(nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
  g_clear_pointer(&folder, g_free);
}

const char *scratch_folder(void) {
  if (!folder) {
    folder = g_dir_make_tmp("tautline-test-XXXXXX", NULL);
    g_assert_nonnull(folder);
    g_test_queue_destroy(remove_folder, NULL);
  }
  return folder;
}

char *scratch_path(const char *name) {
  return g_build_filename(scratch_folder(), name, NULL);
}
