/* tautline resolve: adds symbols to a result that was recorded without them. */
#include "cli/command.h"
#include "config.h"
#include "core/store/store.h"
#include "core/symbols/late-symbols.h"

#include <glib-unix.h>
#include <glib/gi18n.h>

typedef struct {
  const char *path;
  TlSymbolSearch search;
  int64_t next_progress; /* on the monotonic clock */
  int status;
  gboolean done;
} Job;

static void say_progress(const char *module, uint64_t bytes, uint64_t total, void *data) {
  Job *job = data;
  int64_t now = g_get_monotonic_time();
  if (now < job->next_progress)
    return;
  job->next_progress = now + G_USEC_PER_SEC;
  g_autofree char *so_far = g_format_size(bytes);
  g_autofree char *whole = g_format_size(total);
  if (total)
    tl_command_say(_("Downloading symbols for %s: %s of %s"), basename(module), so_far, whole);
  else
    tl_command_say(_("Asking for symbols for %s"), basename(module));
}

static void say_outcome(const TlRun *run, const GArray *improved) {
  for (unsigned i = 0; i < improved->len; i++) {
    const TlModule *module = tl_run_module(run, g_array_index(improved, TlModuleId, i));
    tl_command_say(module->symbols == TL_SYMBOLS_LINES ? _("Added names and source lines for %s.")
                                                       : _("Added names for %s."),
                   module->path);
  }
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    const TlModule *module = tl_run_module(run, id);
    if (!module->of_interest || !module->path || module->symbols == TL_SYMBOLS_LINES)
      continue;
    if (module->build_id)
      tl_command_say(_("Found no debug information for %s, build-id %s."), module->path,
                     module->build_id);
    else
      tl_command_say(_("%s had no build-id, so no file can be matched to it."), module->path);
  }
  if (!improved->len)
    tl_command_say("%s", _("Nothing to add: the result is unchanged."));
}

static int resolve(const Job *job) {
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = tl_store_open(job->path, &error);
  g_autoptr(GArray) improved = run ? tl_late_symbols_add(run, &job->search, &error) : NULL;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED)) {
    tl_command_say("%s", _("Cancelled: the result is unchanged."));
    return EXIT_FAILURE;
  }
  if (!improved || (improved->len && !tl_store_rewrite(run, job->path, &error)))
    return tl_command_fail(error);
  say_outcome(run, improved);
  return EXIT_SUCCESS;
}

static void *work(void *data) {
  Job *job = data;
  job->status = resolve(job);
  g_atomic_int_set(&job->done, TRUE);
  g_main_context_wakeup(NULL);
  return NULL;
}

static gboolean cancel(void *cancellable) {
  g_cancellable_cancel(cancellable);
  return G_SOURCE_CONTINUE;
}

/* A signal must not cut the rewriting short, so the work has a thread and this one takes them. */
static int run_job(Job *job) {
  unsigned interrupt = g_unix_signal_add(SIGINT, cancel, job->search.cancellable);
  unsigned terminate = g_unix_signal_add(SIGTERM, cancel, job->search.cancellable);
  GThread *worker = g_thread_new("resolve", work, job);
  while (!g_atomic_int_get(&job->done))
    g_main_context_iteration(NULL, TRUE);
  g_thread_join(worker);
  g_source_remove(interrupt);
  g_source_remove(terminate);
  return job->status;
}

static bool check_folder(const char *folder) {
  bool good = !folder || g_file_test(folder, G_FILE_TEST_IS_DIR);
  if (!good)
    tl_command_say(_("“%s” is not a folder."), folder);
  return good;
}

int tl_resolve_main(int argc, char **argv) {
  g_autofree char *sysroot = NULL;
  g_auto(GStrv) folders = NULL;
  const GOptionEntry options[] = {
      {"debug-dir", 'd', 0, G_OPTION_ARG_FILENAME_ARRAY, &folders,
       N_("Also look in DIR for modules, debug files and a .build-id folder"), N_("DIR")},
      {"sysroot", 0, 0, G_OPTION_ARG_FILENAME, &sysroot,
       N_("Also look under DIR, a copy of the recording machine’s files"), N_("DIR")},
      G_OPTION_ENTRY_NULL,
  };
  const TlSyntax syntax = {
      .operands = _("FILE"),
      .description =
          _("Uses only files with the build-id of the modules that ran. Asks the servers "
            "in\nDEBUGINFOD_URLS, if that is set."),
      .options = options,
      .least = 1,
      .most = 1,
  };
  if (!tl_command_parse(&syntax, &argc, &argv) || !check_folder(sysroot))
    return TL_EXIT_USAGE;
  for (char **folder = folders; folder && *folder; folder++)
    if (!check_folder(*folder))
      return TL_EXIT_USAGE;

  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  Job job = {argv[1],
             {sysroot, (const char *const *)folders, .download = true, .progress = say_progress,
              .data = &job, .cancellable = cancellable}};
  return run_job(&job);
}
