/* tautline record: launches a program, records it and says what bounds it. */
#include "cli/command.h"
#include "config.h"
#include "core/record/activity-check.h"
#include "core/record/activity-file.h"
#include "core/record/activity-list.h"
#include "core/record/activity-options.h"
#include "core/record/recorder.h"
#include "core/record/recovery.h"
#include "core/record/result-name.h"
#include "core/record/shell-words.h"
#include "core/record/wrapper-script.h"
#include "core/report/openmp-sheets.h"
#include "core/report/summary.h"

#include <fcntl.h>
#include <glib/gi18n.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MOST_DIAGNOSTICS 3

typedef struct {
  char *output;
  char *activity;
  char *save_activity;
  gboolean print_wrapper;
  gboolean print_variables;
  gboolean yes;
  int control;
  GPtrArray *said; /* so that the run's diagnostics do not repeat it */
} Request;

static Request request = {.control = -1};

static const GOptionEntry own_options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request.output,
     N_("Write the result to this new file"), N_("FILE")},
    {"activity", 0, 0, G_OPTION_ARG_FILENAME, &request.activity,
     N_("Run a saved activity; other options change it"), N_("FILE")},
    {"save-activity", 0, 0, G_OPTION_ARG_FILENAME, &request.save_activity,
     N_("Save the activity instead of running it"), N_("FILE")},
    {"print-wrapper", 0, 0, G_OPTION_ARG_NONE, &request.print_wrapper,
     N_("Print the wrapper script instead of running it")},
    {"print-variables", 0, 0, G_OPTION_ARG_NONE, &request.print_variables,
     N_("Print the variables that record a program started in another way")},
    {"yes", 'y', 0, G_OPTION_ARG_NONE, &request.yes, N_("Ask nothing, even on a terminal")},
    {"control", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_INT, &request.control},
    G_OPTION_ENTRY_NULL,
};

static void say(const char *line) {
  tl_command_say("%s", line);
  g_ptr_array_add(request.said, g_strdup(line));
}

/* Otherwise a file of ours would take a closed one's number, and our messages would go into it.
 * The target finds them closed again. */
static void fill_standard_descriptors(void) {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
    if (fcntl(fd, F_GETFD) < 0)
      open("/dev/null", O_RDWR | O_CLOEXEC);
}

static bool can_ask(void) {
  return !request.yes && isatty(STDERR_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

/* A terminal gives one line a read, so none of the target's input is taken. */
static bool agrees(const char *question, GError **error) {
  char answer[64] = "";
  fprintf(stderr, "tautline: %s ", question);
  return (read(STDIN_FILENO, answer, sizeof answer - 1) > 0 && rpmatch(answer) == 1) ||
         tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Nothing was run."));
}

static bool confirm_replacing(const TlActivity *activity, GError **error) {
  g_auto(GStrv) replaced = tl_activity_check_replaced(activity);
  for (char **path = replaced; *path && can_ask(); path++) {
    g_autofree char *shown = tl_shell_words_show(*path);
    g_autofree char *question = g_strdup_printf(_("Replace “%s”? [y/N]"), shown);
    if (!agrees(question, error))
      return false;
  }
  return true;
}

static bool confirm_foreign(const TlActivity *activity, GError **error) {
  if (tl_activity_list_is_trusted(request.activity, activity))
    return true;
  g_autofree char *command = tl_activity_options_command_line(activity);
  tl_command_say(_("This activity is new or has changed. It does this: %s"), command);
  if (!can_ask())
    return true;
  if (!agrees(_("Run it? [y/N]"), error))
    return false;
  tl_activity_list_trust(request.activity, activity, NULL);
  return true;
}

static bool launches(void) {
  return !request.save_activity && !request.print_wrapper && !request.print_variables;
}

static TlActivity *read_activity(const TlActivityOptions *options, char **operands,
                                 GError **error) {
  g_autoptr(TlActivity) activity =
      request.activity ? tl_activity_file_load(request.activity, error) : tl_activity_new();
  if (!activity || (request.activity && launches() && !confirm_foreign(activity, error)) ||
      !tl_activity_options_apply(options, activity, error))
    return NULL;
  if (operands[0]) {
    tl_activity_set_text(&activity->program, operands[0]);
    g_strfreev(activity->arguments);
    activity->arguments = g_strdupv(operands + 1);
  }
  if (!activity->program) {
    tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                   _("Name the program to record, as in “tautline record -- PROGRAM”."));
    return NULL;
  }
  g_autofree char *here = g_get_current_dir();
  if (activity->folder)
    tl_activity_anchor(activity, here);
  return g_steal_pointer(&activity);
}

static TlActivity *receive_activity(TlControl *control, GError **error) {
  g_auto(GStrv) line = tl_control_receive(control, true);
  const char *text = line ? line[1] : "";
  return tl_activity_file_parse(text, strlen(text), "/", error);
}

static bool save_activity(const TlActivity *activity, GError **error) {
  const char *path = request.save_activity;
  g_autoptr(TlActivity) earlier = tl_activity_file_load(path, NULL);
  if (!earlier && g_file_test(path, G_FILE_TEST_EXISTS))
    return tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                          _("“%s” exists and is no activity. Choose another name."), path);
  if (!tl_activity_file_save(activity, path, error))
    return false;
  /* Without a home there is no list, and the file is as good. */
  tl_activity_list_trust(path, activity, NULL);
  return true;
}

static bool print_variables(const TlRecorder *recorder, GError **error) {
  g_autofree char *folder = NULL;
  g_auto(GStrv) variables = tl_recorder_prepare_unattended(recorder, &folder, error);
  if (!variables)
    return false;
  for (char **variable = variables; *variable; variable++) {
    g_auto(GStrv) parts = g_strsplit(*variable, "=", 2);
    g_autofree char *value = tl_shell_words_quote(parts[1]);
    printf("%s=%s\n", parts[0], value);
  }
  g_autofree char *quoted = tl_shell_words_quote(folder);
  tl_command_say(_("Start the program with these variables, as this user. Afterwards, run: "
                   "tautline recover %s"),
                 quoted);
  return true;
}

static void offer_recovery(void) {
  g_autoptr(GPtrArray) runs = tl_recovery_list();
  unsigned lost = 0;
  for (unsigned i = 0; i < runs->len; i++)
    lost += !((TlLostRun *)runs->pdata[i])->unattended;
  if (lost > 0)
    tl_command_say(ngettext("%u earlier run has no result yet. “tautline recover” makes it.",
                            "%u earlier runs have no result yet. “tautline recover” makes them.",
                            lost),
                   lost);
}

static void say_diagnostics(const TlRun *run, const char *quoted) {
  unsigned count = 0;
  for (unsigned i = 0; i < run->diagnostics->len; i++) {
    const TlDiagnostic *diagnostic = &g_array_index(run->diagnostics, TlDiagnostic, i);
    if (diagnostic->severity >= TL_SEVERITY_WARNING &&
        !g_ptr_array_find_with_equal_func(request.said, diagnostic->text, g_str_equal, NULL) &&
        count++ < MOST_DIAGNOSTICS)
      tl_command_say("%s", diagnostic->text);
  }
  if (count > MOST_DIAGNOSTICS)
    tl_command_say(_("There are more warnings: tautline report %s"), quoted);
}

static void conclude(TlRun *run, const char *result) {
  g_autoptr(GFile) here = g_file_new_for_path(".");
  g_autoptr(GFile) file = g_file_new_for_path(result);
  g_autofree char *relative = g_file_get_relative_path(here, file);
  g_autofree char *quoted = tl_shell_words_quote(relative && *relative != '-' ? relative : result);
  say_diagnostics(run, quoted);
  g_autoptr(TlSummary) summary = tl_summary_new(run, NULL, NULL);
  g_autofree char *text = tl_summary_text(summary);
  g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
  for (char **line = lines; *line; line++)
    tl_command_say("%s", *line);
  const TlFinding *first = &g_array_index(run->findings, TlFinding, 0);
  if (summary->verdict >= TL_VERDICT_HANG ||
      (summary->verdict != TL_VERDICT_OBJECT && first->gain > 0))
    tl_command_say("  %s", first->text);
  tl_command_say(_("The result is %s. Open it with “tautline view” or “tautline report”."), quoted);
}

static bool record(const TlRecorder *recorder, GPtrArray *swept, int *status, GError **error) {
  if (!recorder->control) {
    if (!tl_activity_check(recorder->activity, error) ||
        !confirm_replacing(recorder->activity, error))
      return false;
    offer_recovery();
  }
  g_autofree char *result = NULL;
  g_autoptr(TlRun) run = tl_recorder_run(recorder, &result, error);
  if (!run)
    return false;
  if (recorder->control)
    tl_control_send(recorder->control, "result", result);
  else
    conclude(run, result);
  *status = MAX(run->exit_status, 0);
  if (swept)
    g_ptr_array_add(swept, g_steal_pointer(&run));
  return true;
}

/* The window is told of each result, and opens the last. */
static bool sweep(const TlRecorder *recorder, int *status, GError **error) {
  g_auto(GStrv) counts = g_regex_split_simple("[, ]+", recorder->activity->sweep, 0, 0);
  for (char **count = counts; *count; count++)
    if (!g_ascii_string_to_unsigned(*count, 10, 1, 65536, NULL, NULL))
      return tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                            _("A sweep is a list of numbers of threads, such as “1,2,4”."));
  g_autofree char *title = tl_activity_title(recorder->activity);
  g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)tl_run_unref);
  for (char **count = counts; *count && *status == 0; count++) {
    g_autoptr(TlActivity) activity = tl_activity_copy(recorder->activity);
    activity->environment =
        g_environ_setenv(activity->environment, "OMP_NUM_THREADS", *count, true);
    g_autoptr(GString) name = g_string_new(recorder->result ? recorder->result : title);
    if (g_str_has_suffix(name->str, ".tautline"))
      g_string_truncate(name, name->len - strlen(".tautline"));
    g_string_append_printf(name, "-%st.tautline", *count);
    g_autofree char *result = tl_result_name_near(name->str);
    if (!record(&(TlRecorder){activity, result, recorder->control, recorder->say}, runs, status,
                error))
      return false;
  }
  g_autoptr(TlSheet) sheet = tl_openmp_runs_sheet((const TlRun *const *)runs->pdata,
                                                  (const char *const *)counts, runs->len);
  return tl_sheet_print(sheet, TL_FORMAT_TEXT, stderr, error);
}

static bool carry_out(const TlRecorder *recorder, int *status, GError **error) {
  if (launches())
    return recorder->activity->sweep ? sweep(recorder, status, error)
                                     : record(recorder, NULL, status, error);
  if (request.print_wrapper) {
    g_autofree char *script = tl_wrapper_script_for_activity(recorder->activity);
    fputs(script, stdout);
  }
  return (!request.save_activity || save_activity(recorder->activity, error)) &&
         (!request.print_variables || print_variables(recorder, error));
}

int tl_record_main(int argc, char **argv) {
  fill_standard_descriptors();
  g_autoptr(TlActivityOptions) options = tl_activity_options_new(own_options);
  const TlSyntax syntax = {
      .operands = _("-- PROGRAM [ARGUMENT...]"),
      .description = _("Exits with the program’s status: 128 + N for signal N, 126 if it cannot "
                       "be run,\n127 if it is not found, and 125 if Tautline itself fails."),
      .options = tl_activity_options_entries(options),
      .most = -1,
      .ends_at_operand = true,
  };
  if (!tl_command_parse(&syntax, &argc, &argv))
    return TL_LAUNCH_ERROR_FAILED;

  request.said = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  g_autoptr(TlControl) control = request.control >= 0 ? tl_control_new(request.control) : NULL;
  g_autoptr(TlActivity) activity =
      control ? receive_activity(control, &error) : read_activity(options, argv + 1, &error);
  int status = EXIT_SUCCESS;
  if (activity && carry_out(&(TlRecorder){activity, request.output, control, say}, &status, &error))
    return status;
  tl_command_say("%s", error->message);
  tl_control_send(control, "error", error->message);
  return error->domain == TL_LAUNCH_ERROR ? error->code : TL_LAUNCH_ERROR_FAILED;
}
