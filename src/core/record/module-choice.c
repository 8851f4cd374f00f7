/* Which modules are of interest and at what level, from the defaults and an activity's choices. */
#include "config.h"

#include "core/record/module-choice.h"

#include "core/record/shell-words.h"
#include "core/symbols/host.h"

#include <glib/gi18n.h>
#include <stdlib.h>

struct TlModuleChooser {
  const TlActivity *activity;
  const TlSettings *settings;
  char *application;  /* a path, or a name if only the launcher knows where it is */
  char *launcher;     /* a path, or NULL */
  GPtrArray *modules; /* for each of the activity's choices, its name or absolute path */
};

static const char *const library_folders[] = {
    "/lib/*",       "/lib32/*",     "/lib64/*",       "/usr/lib/*",
    "/usr/lib32/*", "/usr/lib64/*", "/usr/libexec/*", NULL};
static const char *const program_folders[] = {"/bin/*", "/sbin/*", "/usr/bin/*", "/usr/sbin/*",
                                              NULL};
/* Of Python, Node.js, Perl, Ruby, R, Lua, PHP, Octave and Java. */
static const char *const extension_modules[] = {"*.cpython-*.so",
                                                "*.abi3.so",
                                                "*/site-packages/*",
                                                "*/dist-packages/*",
                                                "*.node",
                                                "*/perl*/auto/*",
                                                "*/ruby/*.so",
                                                "*/R/*library/*.so",
                                                "*/lua/*.so",
                                                "*/php/*.so",
                                                "*.oct",
                                                "*/jni/*.so",
                                                NULL};

static bool fits_any(const char *const *patterns, const char *path) {
  g_autofree char *valid = g_utf8_make_valid(path, -1);
  for (; *patterns; patterns++)
    if (g_pattern_match_simple(*patterns, valid))
      return true;
  return false;
}

static char *follow_links(const char *path) {
  char *real = tl_host_realpath(path);
  return real ? real : g_strdup(path);
}

bool tl_module_choice_matches(const char *choice, const char *path) {
  if (!choice || !path)
    return false;
  if (strchr(choice, '/')) {
    g_autofree char *chosen = follow_links(choice);
    g_autofree char *loaded = follow_links(path);
    return g_str_equal(chosen, loaded);
  }
  g_autofree char *name = g_path_get_basename(path);
  if (!g_str_has_prefix(name, choice))
    return false;
  /* What may follow is a library's ending: ".so.1", ".2" or ".cpython-311.so". */
  const char *rest = name + strlen(choice);
  return !*rest || (*rest == '.' && strstr(name, ".so"));
}

TlModuleChooser *tl_module_chooser_new(const TlActivity *activity, const TlSettings *settings) {
  TlModuleChooser *chooser = g_new0(TlModuleChooser, 1);
  chooser->activity = activity;
  chooser->settings = settings;
  const char *program = activity->program;
  chooser->application = program ? tl_activity_find(activity, program) : NULL;
  if (program && !chooser->application)
    chooser->application =
        strchr(program, '/') ? tl_activity_path(activity, program) : g_strdup(program);
  g_auto(GStrv) launcher = tl_activity_launcher_words(activity);
  chooser->launcher = launcher ? tl_activity_find(activity, launcher[0]) : NULL;
  chooser->modules = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < activity->modules->len; i++) {
    const char *module = g_array_index(activity->modules, TlModuleChoice, i).module;
    g_ptr_array_add(chooser->modules,
                    strchr(module, '/') ? tl_activity_path(activity, module) : g_strdup(module));
  }
  return chooser;
}

void tl_module_chooser_free(TlModuleChooser *chooser) {
  g_free(chooser->application);
  g_free(chooser->launcher);
  g_ptr_array_unref(chooser->modules);
  g_free(chooser);
}

bool tl_module_chooser_is_application(const TlModuleChooser *chooser, const char *program) {
  return tl_module_choice_matches(chooser->application, program);
}

static bool interests_by_default(const TlModuleChooser *chooser, const char *path) {
  const TlActivity *activity = chooser->activity;
  if (tl_module_chooser_is_application(chooser, path))
    return true;
  if (!g_path_is_absolute(path) || strstr(path, "/libtautline-collector"))
    return false;
  /* Shells and the system's tools are how a launcher does its work. */
  if (activity->launcher &&
      (fits_any(program_folders, path) || tl_module_choice_matches(chooser->launcher, path)))
    return activity->launcher_of_interest;
  if (tl_activity_redirects(activity) && tl_module_choice_matches("/bin/sh", path))
    return false;
  return !fits_any(library_folders, path) || fits_any(extension_modules, path);
}

void tl_module_chooser_choose(TlModuleChooser *chooser, TlModule *module, const char *program) {
  const TlActivity *activity = chooser->activity;
  int level = activity->level;
  module->of_interest = module->path && interests_by_default(chooser, module->path);
  for (unsigned i = 0; i < activity->modules->len; i++) {
    const TlModuleChoice *choice = &g_array_index(activity->modules, TlModuleChoice, i);
    if (!tl_module_choice_matches(chooser->modules->pdata[i], module->path))
      continue;
    if (choice->interest != TL_INTEREST_DEFAULT)
      module->of_interest = choice->interest == TL_INTEREST_ADDED;
    if (choice->level != TL_LEVEL_DEFAULT)
      level = choice->level;
  }
  TlLevel preferred =
      module->of_interest ? chooser->settings->user_level : chooser->settings->system_level;
  module->level = level == TL_LEVEL_DEFAULT ? preferred : (TlLevel)level;
}

TlLevel tl_module_chooser_highest_level(const TlModuleChooser *chooser) {
  const TlActivity *activity = chooser->activity;
  int highest = activity->level;
  if (highest == TL_LEVEL_DEFAULT)
    highest = (int)MAX(chooser->settings->user_level, chooser->settings->system_level);
  for (unsigned i = 0; i < activity->modules->len; i++)
    highest = MAX(highest, g_array_index(activity->modules, TlModuleChoice, i).level);
  return (TlLevel)highest;
}

static bool was_loaded(const TlRun *run, const char *module) {
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++)
    if (tl_module_choice_matches(module, tl_run_module(run, id)->path))
      return true;
  return false;
}

static bool is_script(const char *path) {
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
  return file && g_mapped_file_get_length(file) > 2 &&
         memcmp(g_mapped_file_get_contents(file), "#!", 2) == 0;
}

void tl_module_chooser_diagnose(const TlModuleChooser *chooser, TlRun *run) {
  const TlActivity *activity = chooser->activity;
  if (activity->launcher && !was_loaded(run, chooser->application) &&
      !is_script(chooser->application)) {
    g_autofree char *shown = tl_shell_words_show(activity->program);
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("The application of interest, “%s”, was never seen to run. The launcher is "
                      "started instead of it, and must start it."),
                    shown);
  }
  for (unsigned i = 0; i < activity->modules->len; i++) {
    const TlModuleChoice *choice = &g_array_index(activity->modules, TlModuleChoice, i);
    g_autofree char *shown = tl_shell_words_show(choice->module);
    bool wanted = choice->interest == TL_INTEREST_ADDED || choice->level != TL_LEVEL_DEFAULT;
    if (wanted && !was_loaded(run, chooser->modules->pdata[i]))
      tl_run_diagnose(run, TL_SEVERITY_WARNING,
                      _("The module “%s” was never loaded. Check its name, or run a case that "
                        "uses it."),
                      shown);
  }
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    const TlModule *module = tl_run_module(run, id);
    if (!module->of_interest || module->level != TL_LEVEL_MODULES)
      continue;
    g_autofree char *shown = tl_shell_words_show(module->path);
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("The waits of “%s” are left out at level “modules”, so the result is less "
                      "accurate. Use level “api” for your own code."),
                    shown);
  }
}
