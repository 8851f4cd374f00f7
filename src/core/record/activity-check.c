/* Mistakes in an activity, by the field that holds them. What only a look inside the program shows
 * is for readiness.c. */
#include "config.h"

#include "core/record/activity-check.h"

#include "core/record/readiness.h"
#include "core/record/shell-words.h"
#include "core/symbols/host.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

G_DEFINE_QUARK(tl_launch_error, tl_launch_error)

bool tl_launch_fail(GError **error, TlLaunchError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_autofree char *shown = tl_shell_words_show(message);
  g_set_error_literal(error, TL_LAUNCH_ERROR, (int)code, shown);
  return false;
}

#define FAIL(...) tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, __VA_ARGS__)

/* Why a path is not a folder, or not a file, that allows the access; 0 if it is. */
static int refusal(const char *path, bool folder, int access_mode) {
  struct stat status;
  if (tl_host_stat(path, &status) != 0)
    return errno;
  if (S_ISDIR(status.st_mode) != folder)
    return folder ? ENOTDIR : EISDIR;
  return tl_host_access(path, access_mode) == 0 ? 0 : errno;
}

bool tl_activity_check_same_file(const TlActivity *activity, const char *one, const char *other) {
  if (!one || !other)
    return false;
  g_autofree char *first = tl_activity_path(activity, one);
  g_autofree char *second = tl_activity_path(activity, other);
  struct stat a;
  struct stat b;
  if (tl_host_stat(first, &a) != 0 || tl_host_stat(second, &b) != 0)
    return g_str_equal(first, second);
  return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool check_folder(const TlActivity *activity, GError **error) {
  g_autofree char *folder = tl_activity_path(activity, ".");
  int code = activity->folder ? refusal(folder, true, X_OK) : 0;
  return code == 0 || FAIL(_("Cannot run in “%s”: %s."), folder, g_strerror(code));
}

static bool check_environment(const TlActivity *activity, GError **error) {
  for (char **variable = activity->environment; *variable; variable++) {
    size_t name = strcspn(*variable, "= \t\n");
    if (name == 0 || (*variable)[name] != '=')
      return FAIL(_("“%s” does not set a variable. Write NAME=VALUE."), *variable);
  }
  return true;
}

static bool check_found(const TlActivity *activity, const char *program, GError **error) {
  g_autofree char *found = tl_activity_find(activity, program);
  g_autofree char *in_folder = tl_activity_path(activity, program);
  if (found)
    return true;
  if (strchr(program, '/'))
    return tl_launch_fail(error, TL_LAUNCH_ERROR_NOT_FOUND, _("“%s” does not exist."), program);
  if (tl_host_test(in_folder, G_FILE_TEST_IS_REGULAR))
    return tl_launch_fail(
        error, TL_LAUNCH_ERROR_NOT_FOUND,
        _("“%s” was not found on PATH. For the file in the folder, write “./%s”."), program,
        program);
  return tl_launch_fail(error, TL_LAUNCH_ERROR_NOT_FOUND, _("“%s” was not found on PATH."),
                        program);
}

static bool check_program(const TlActivity *activity, GError **error) {
  if (!activity->program)
    return FAIL(_("Name the program to record."));
  /* A launcher may build the program, or know where it is. */
  return activity->launcher || check_found(activity, activity->program, error);
}

static bool check_launcher(const TlActivity *activity, GError **error) {
  g_auto(GStrv) words = tl_activity_launcher_words(activity);
  return !words || check_found(activity, words[0], error);
}

static bool check_input(const TlActivity *activity, GError **error) {
  if (!activity->input)
    return true;
  g_autofree char *path = tl_activity_path(activity, activity->input);
  int code = refusal(path, false, R_OK);
  return code == 0 || FAIL(_("Cannot read “%s”: %s."), path, g_strerror(code));
}

static bool check_output(const TlActivity *activity, const char *output, GError **error) {
  if (!output)
    return true;
  g_autofree char *path = tl_activity_path(activity, output);
  if (tl_activity_check_same_file(activity, path, activity->input))
    return FAIL(_("“%s” is also the input, which would be lost. Choose another file."), output);
  g_auto(GStrv) words = tl_activity_words(activity);
  const char *programs[] = {activity->program, words[0]};
  for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
    g_autofree char *found = programs[i] ? tl_activity_find(activity, programs[i]) : NULL;
    if (tl_activity_check_same_file(activity, path, found))
      return FAIL(_("“%s” is the program, which would be lost. Choose another file."), output);
  }
  int code = refusal(path, false, W_OK);
  if (code == 0 && g_str_has_suffix(path, ".tautline"))
    return FAIL(_("“%s” is a result, which would be lost. Choose another file."), output);
  g_autofree char *folder = g_path_get_dirname(path);
  if (code == ENOENT)
    code = refusal(folder, true, W_OK | X_OK);
  return code == 0 || FAIL(_("Cannot write “%s”: %s."), path, g_strerror(code));
}

static bool check_errors(const TlActivity *activity, GError **error) {
  if (activity->errors && activity->errors_to_output)
    return FAIL(_("Standard error cannot go both to a file and with standard output."));
  return check_output(activity, activity->errors, error);
}

bool tl_activity_check_field(const TlActivity *activity, TlActivityField field, GError **error) {
  switch (field) {
  case TL_FIELD_FOLDER:
    return check_folder(activity, error);
  case TL_FIELD_ENVIRONMENT:
    return check_environment(activity, error);
  case TL_FIELD_PROGRAM:
    return check_program(activity, error);
  case TL_FIELD_LAUNCHER:
    return check_launcher(activity, error);
  case TL_FIELD_INPUT:
    return check_input(activity, error);
  case TL_FIELD_OUTPUT:
    return check_output(activity, activity->output, error);
  case TL_FIELD_ERRORS:
    return check_errors(activity, error);
  default:
    if (activity->snapshot_over && !activity->keep_last && !activity->keep_size)
      return FAIL(
          _("To save slow spans, say how much of the run to keep, as with --keep-last 10."));
    return activity->duration == 0 || activity->delay < activity->duration ||
           FAIL(_("The duration counts from the launch, so it must be longer than the delay."));
  }
}

bool tl_activity_check(const TlActivity *activity, GError **error) {
  for (TlActivityField field = 0; field < TL_N_ACTIVITY_FIELDS; field++)
    if (!tl_activity_check_field(activity, field, error))
      return false;
  return true;
}

static void add_if_filled(GStrvBuilder *paths, const TlActivity *activity, const char *output) {
  g_autofree char *path = tl_activity_path(activity, output);
  struct stat status;
  if (tl_host_stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0)
    g_strv_builder_add(paths, path);
}

char **tl_activity_check_replaced(const TlActivity *activity) {
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
  if (activity->output && !activity->append_output)
    add_if_filled(paths, activity, activity->output);
  if (activity->errors && !activity->append_errors &&
      !tl_activity_check_same_file(activity, activity->errors, activity->output))
    add_if_filled(paths, activity, activity->errors);
  return g_strv_builder_end(paths);
}

GPtrArray *tl_activity_check_readiness(const TlActivity *activity) {
  g_auto(GStrv) words = tl_activity_words(activity);
  g_auto(GStrv) environment = tl_activity_environment(activity);
  g_autofree char *folder = tl_activity_path(activity, ".");
  return tl_readiness_check(&(TlReadinessInput){
      .program = activity->program,
      .arguments = (const char *const *)words + 1,
      .launcher = activity->launcher ? words[0] : NULL,
      .folder = folder,
      .environment = (const char *const *)environment,
  });
}
