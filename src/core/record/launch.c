/* Starts an activity's target. g_spawn and posix_spawn both change what it inherits: the one its
 * descriptors and SIGPIPE, the other the signals that glibc keeps for itself. */
#include "config.h"

#include "core/record/launch.h"

#include "collector/raw-format.h"
#include "core/record/activity-check.h"
#include "core/record/installation.h"
#include "core/record/private-folder.h"
#include "core/record/wrapper-script.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/wait.h>
#include <unistd.h>

/* LD_PRELOAD splits at the first two, and the loader expands what follows the third. */
#define NOT_IN_PRELOAD " :$"

/* The link is never removed: a daemon may start a program long after the run. */
static char *preloadable_collector(GError **error) {
  g_autofree char *collector = tl_installation_find(TL_PART_COLLECTOR, error);
  if (!collector || !strpbrk(collector, NOT_IN_PRELOAD))
    return g_steal_pointer(&collector);
  g_autofree char *links = tl_private_folder_make("links", NOT_IN_PRELOAD, error);
  if (!links)
    return NULL;
  g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, collector, -1);
  g_autofree char *folder = g_strdup_printf("%s/%.16s", links, checksum);
  g_autofree char *name = g_path_get_basename(collector);
  g_autofree char *link = g_build_filename(folder, name, NULL);
  if (g_mkdir_with_parents(folder, 0700) == 0 && (symlink(collector, link) == 0 || errno == EEXIST))
    return g_steal_pointer(&link);
  tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot write “%s”: %s."), link,
                 g_strerror(errno));
  return NULL;
}

static char *put_first(char **environment, const char *name, const char *ours) {
  const char *theirs = g_environ_getenv(environment, name);
  return g_strconcat(name, "=", ours, theirs && *theirs ? ":" : NULL, theirs, NULL);
}

char **tl_launch_variables(const TlActivity *activity, const char *arena, GError **error) {
  g_autofree char *collector = preloadable_collector(error);
  if (!collector)
    return NULL;
  g_auto(GStrv) environment = tl_activity_environment(activity);
  char **variables = g_new0(char *, 6);
  variables[0] = put_first(environment, "LD_PRELOAD", collector);
  variables[1] = g_strconcat(TL_ARENA_VARIABLE "=", arena, NULL);
  /* GCC's AddressSanitizer refuses to start after any other library. */
  variables[2] = put_first(environment, "ASAN_OPTIONS", "verify_asan_link_order=0");
  if (!g_environ_getenv(environment, "INTEL_LIBITTNOTIFY64")) {
    variables[3] = g_strconcat("INTEL_LIBITTNOTIFY64=", collector, NULL);
    variables[4] = g_strdup("INTEL_ITTNOTIFY_GROUPS=all");
  }
  return variables;
}

static char **wrapped_words(const TlActivity *activity) {
  g_autofree char *script = tl_wrapper_script_for_activity(activity);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, "/bin/sh", "-c", script, "tautline", NULL);
  g_strv_builder_addv(words, (const char **)activity->arguments);
  return g_strv_builder_end(words);
}

/* Returns the child, or 0 with errno set. */
static pid_t start(const char *path, char **words, char **environment, const char *folder,
                   const TlSignals *signals) {
  int report[2];
  if (pipe2(report, O_CLOEXEC) != 0)
    return 0;
  pid_t child = fork();
  if (child == 0) {
    tl_signals_give_back(signals);
    /* Unlike execve(), this gives a script without a #! line to the shell. */
    if (!folder || chdir(folder) == 0)
      execvpe(path, words, environment);
    int code = errno;
    _exit(write(report[1], &code, sizeof code) < 0);
  }
  int code = child < 0 ? errno : 0;
  close(report[1]);
  if (child > 0 && TEMP_FAILURE_RETRY(read(report[0], &code, sizeof code)) > 0)
    waitpid(child, NULL, 0);
  close(report[0]);
  errno = code;
  return code == 0 ? child : 0;
}

pid_t tl_launch(const TlActivity *activity, char **variables, const TlSignals *signals,
                GError **error) {
  g_auto(GStrv) words =
      tl_activity_redirects(activity) ? wrapped_words(activity) : tl_activity_words(activity);
  g_autofree char *path = tl_activity_find(activity, words[0]);
  g_autofree char *folder = activity->folder ? tl_activity_path(activity, ".") : NULL;
  g_auto(GStrv) environment = tl_activity_environment(activity);
  for (char **variable = variables; *variable; variable++) {
    g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
    environment = g_environ_setenv(environment, parts[0], parts[1], true);
  }
  pid_t child = start(path ? path : words[0], words, environment, folder, signals);
  if (child == 0)
    tl_launch_fail(error, errno == ENOENT ? TL_LAUNCH_ERROR_NOT_FOUND : TL_LAUNCH_ERROR_CANNOT_RUN,
                   _("Cannot start “%s”: %s."), words[0], g_strerror(errno));
  return child;
}
