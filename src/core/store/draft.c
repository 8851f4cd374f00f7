/* Publishes a file atomically, on whatever file system the user has. */
#include "core/store/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static char *make_hidden_name(const TlDraft *draft) {
  g_autofree char *unique = g_uuid_string_random();
  return g_strdup_printf("%s/.tautline-%s", draft->folder, unique);
}

bool tl_draft_start(TlDraft *draft, const char *path) {
  *draft = (TlDraft){.folder = g_path_get_dirname(path)};
  draft->fd = open(draft->folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  /* NFS and FAT have no nameless files. */
  if (draft->fd < 0 && errno == EOPNOTSUPP) {
    draft->name = make_hidden_name(draft);
    draft->fd = open(draft->name, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
  }
  return draft->fd >= 0;
}

static bool link_to(const TlDraft *draft, const char *path) {
  g_autofree char *nameless = g_strdup_printf("/proc/self/fd/%d", draft->fd);
  const char *source = draft->name ? draft->name : nameless;
  return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

static bool rename_to(TlDraft *draft, const char *path, unsigned flags) {
  if (renameat2(AT_FDCWD, draft->name, AT_FDCWD, path, flags) != 0)
    return false;
  g_clear_pointer(&draft->name, g_free);
  return true;
}

/* FAT has no links, and NFS no renaming that refuses to replace. */
bool tl_draft_publish(TlDraft *draft, const char *path) {
  return link_to(draft, path) ||
         (draft->name && errno != EEXIST && rename_to(draft, path, RENAME_NOREPLACE));
}

bool tl_draft_replace(TlDraft *draft, const char *path) {
  struct stat old;
  if (stat(path, &old) != 0 || fsync(draft->fd) != 0)
    return false;
  /* Only root may keep another's ownership, and some file systems have no permissions. */
  if (fchown(draft->fd, geteuid() == 0 ? old.st_uid : (uid_t)-1, old.st_gid) != 0)
    old.st_mode &= ~(mode_t)S_IRWXG;
  fchmod(draft->fd, old.st_mode & ACCESSPERMS);
  if (!draft->name) {
    g_autofree char *name = make_hidden_name(draft);
    if (!link_to(draft, name))
      return false;
    draft->name = g_steal_pointer(&name);
  }
  return rename_to(draft, path, 0);
}

void tl_draft_clear(TlDraft *draft) {
  if (draft->fd >= 0)
    close(draft->fd);
  if (draft->fd >= 0 && draft->name)
    unlink(draft->name);
  g_free(draft->name);
  g_free(draft->folder);
}
