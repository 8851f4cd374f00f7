/* What to launch and how to record it, and where the paths in that description lead. */
#include "core/record/activity.h"

#include "core/record/needed-modules.h"
#include "core/record/shell-words.h"
#include "core/symbols/host.h"

#include <stdlib.h>

static const size_t texts[] = {
    offsetof(TlActivity, sweep),  offsetof(TlActivity, name),     offsetof(TlActivity, program),
    offsetof(TlActivity, folder), offsetof(TlActivity, launcher), offsetof(TlActivity, input),
    offsetof(TlActivity, output), offsetof(TlActivity, errors),
};

static void clear_choice(void *choice) {
  g_free(((TlModuleChoice *)choice)->module);
}

static GArray *new_choices(void) {
  GArray *choices = g_array_new(false, false, sizeof(TlModuleChoice));
  g_array_set_clear_func(choices, clear_choice);
  return choices;
}

TlActivity *tl_activity_new(void) {
  TlActivity *activity = g_new0(TlActivity, 1);
  activity->arguments = g_new0(char *, 1);
  activity->environment = g_new0(char *, 1);
  activity->modules = new_choices();
  activity->level = TL_LEVEL_DEFAULT;
  return activity;
}

TlActivity *tl_activity_copy(const TlActivity *activity) {
  TlActivity *copy = g_memdup2(activity, sizeof *activity);
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
    char **text = G_STRUCT_MEMBER_P(copy, texts[i]);
    *text = g_strdup(*text);
  }
  copy->arguments = g_strdupv(activity->arguments);
  copy->environment = g_strdupv(activity->environment);
  copy->modules = new_choices();
  for (unsigned i = 0; i < activity->modules->len; i++) {
    TlModuleChoice choice = g_array_index(activity->modules, TlModuleChoice, i);
    choice.module = g_strdup(choice.module);
    g_array_append_val(copy->modules, choice);
  }
  return copy;
}

void tl_activity_free(TlActivity *activity) {
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    g_free(G_STRUCT_MEMBER(char *, activity, texts[i]));
  g_strfreev(activity->arguments);
  g_strfreev(activity->environment);
  g_array_unref(activity->modules);
  g_free(activity);
}

static void take_text(char **field, char *text) {
  g_free(*field);
  *field = text;
}

void tl_activity_set_text(char **field, const char *text) {
  take_text(field, text && *text ? g_strdup(text) : NULL);
}

TlModuleChoice *tl_activity_choice(TlActivity *activity, const char *module) {
  GArray *choices = activity->modules;
  for (unsigned i = 0; i < choices->len; i++)
    if (g_strcmp0(g_array_index(choices, TlModuleChoice, i).module, module) == 0)
      return &g_array_index(choices, TlModuleChoice, i);
  TlModuleChoice added = {g_strdup(module), TL_INTEREST_DEFAULT, TL_LEVEL_DEFAULT};
  g_array_append_val(choices, added);
  return &g_array_index(choices, TlModuleChoice, choices->len - 1);
}

char *tl_activity_title(const TlActivity *activity) {
  if (activity->name)
    return tl_shell_words_show(activity->name);
  g_autofree char *name = g_path_get_basename(activity->program ? activity->program : "activity");
  return tl_shell_words_show(name);
}

static char *path_from(const char *base, const char *path) {
  if (g_path_is_absolute(path))
    return g_strdup(path);
  /* To the kernel, ".." is the parent of where a link leads. */
  g_autofree char *real = strstr(path, "..") ? tl_host_realpath(base) : NULL;
  return g_canonicalize_filename(path, real ? real : base);
}

char *tl_activity_path(const TlActivity *activity, const char *path) {
  g_autofree char *current = g_get_current_dir();
  g_autofree char *folder = path_from(current, activity->folder ? activity->folder : ".");
  return path_from(folder, path);
}

static void anchor_file(char **field, const char *base) {
  if (*field)
    take_text(field, path_from(base, *field));
}

/* Names stay names. A program that is only found from the working folder was meant from there. */
static void anchor_program(const TlActivity *activity, char **field, const char *base) {
  if (!*field || !strchr(*field, '/'))
    return;
  g_autofree char *from_base = path_from(base, *field);
  g_autofree char *from_folder = tl_activity_path(activity, *field);
  bool in_base = tl_host_test(from_base, G_FILE_TEST_EXISTS);
  bool in_folder = tl_host_test(from_folder, G_FILE_TEST_EXISTS);
  bool is_command = field == &activity->launcher && strchr(*field, ' ') && !in_base && !in_folder;
  if (!is_command)
    tl_activity_set_text(field, in_folder && !in_base ? from_folder : from_base);
}

void tl_activity_anchor(TlActivity *activity, const char *base) {
  anchor_file(&activity->folder, base);
  anchor_file(&activity->input, base);
  anchor_file(&activity->output, base);
  anchor_file(&activity->errors, base);
  anchor_program(activity, &activity->program, base);
  anchor_program(activity, &activity->launcher, base);
  for (unsigned i = 0; i < activity->modules->len; i++) {
    TlModuleChoice *choice = &g_array_index(activity->modules, TlModuleChoice, i);
    anchor_program(activity, &choice->module, base);
    /* Two spellings of one path are one module, and the later has the last word. */
    TlModuleChoice *first = tl_activity_choice(activity, choice->module);
    if (first != choice) {
      first->interest =
          choice->interest != TL_INTEREST_DEFAULT ? choice->interest : first->interest;
      first->level = choice->level != TL_LEVEL_DEFAULT ? choice->level : first->level;
      g_array_remove_index(activity->modules, i--);
    }
  }
}

char **tl_activity_environment(const TlActivity *activity) {
  char **environment = g_get_environ();
  if (activity->folder) {
    g_autofree char *folder = tl_activity_path(activity, ".");
    environment = g_environ_setenv(environment, "PWD", folder, true);
  }
  for (char **variable = activity->environment; *variable; variable++) {
    g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
    if (g_strv_length(parts) == 2)
      environment = g_environ_setenv(environment, parts[0], parts[1], true);
  }
  return environment;
}

char *tl_activity_find(const TlActivity *activity, const char *program) {
  g_auto(GStrv) environment = tl_activity_environment(activity);
  g_autofree char *folder = tl_activity_path(activity, ".");
  return tl_needed_modules_find_program(program, folder, (const char *const *)environment);
}

char **tl_activity_launcher_words(const TlActivity *activity) {
  if (!activity->launcher)
    return NULL;
  g_autofree char *found = tl_activity_find(activity, activity->launcher);
  g_autofree char *in_folder = tl_activity_path(activity, activity->launcher);
  if (!found && tl_host_test(in_folder, G_FILE_TEST_IS_REGULAR))
    return g_strdupv((char *[]){in_folder, NULL});
  g_auto(GStrv) words = found ? NULL : tl_shell_words_split(activity->launcher, NULL);
  g_autofree char *first = words && words[0] ? tl_activity_find(activity, words[0]) : NULL;
  return g_strdupv(first ? words : (char *[]){activity->launcher, NULL});
}

char **tl_activity_words(const TlActivity *activity) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_auto(GStrv) launcher = tl_activity_launcher_words(activity);
  if (launcher)
    g_strv_builder_addv(words, (const char **)launcher);
  else
    g_strv_builder_add(words, activity->program ? activity->program : "");
  g_strv_builder_addv(words, (const char **)activity->arguments);
  return g_strv_builder_end(words);
}

bool tl_activity_redirects(const TlActivity *activity) {
  return activity->input || activity->output || activity->errors || activity->errors_to_output;
}

char *tl_activity_command(const TlActivity *activity) {
  g_auto(GStrv) words = tl_activity_words(activity);
  g_autofree char *name = g_path_get_basename(words[0]);
  for (size_t i = 1; g_str_equal(name, "env") && words[i]; i++) {
    char *value = strchr(words[i], '=');
    if (value && words[i][0] != '-')
      take_text(&words[i], g_strdup_printf("%.*s=...", (int)(value - words[i]), words[i]));
  }
  return tl_shell_words_join((const char *const *)words);
}
