/* What the commands share: their options, their messages and their exit statuses.
 *
 * A command is one file with one function, declared here and listed in main.c. It gets the
 * arguments from its own name on, and returns the exit status.
 */
#pragma once

#include "core/model/run.h"
#include "core/report/format.h"

/* For a command line that makes no sense. Other failures are EXIT_FAILURE. */
#define TL_EXIT_USAGE 2

typedef struct {
  const char *operands;    /* as --help shows them: "FILE SQL" */
  const char *description; /* translated; ends --help. May be NULL. */
  /* With N_() texts. Take any text as G_OPTION_ARG_FILENAME, which works in every locale. */
  const GOptionEntry *options;
  int least, most;      /* operands; most is -1 for any number */
  bool ends_at_operand; /* what follows the first operand is never an option of ours */
} TlSyntax;

/* Reads the options, and leaves the operands from (*argv)[1] on, without any "--" before them.
 * Exits after --help. Prints one line and returns false if the arguments do not fit. */
bool tl_command_parse(const TlSyntax *syntax, int *argc, char ***argv);

/* Leaves the user's language, for good. */
void tl_command_write_for_programs(void);
/* As tl_format_parse(). For JSON and CSV it also does the above. */
bool tl_command_choose_format(const char *keyword, TlFormat *format, GError **error);
/* The entry for --format, whose keyword that takes. */
#define TL_FORMAT_OPTION(keyword)                                                                  \
  {                                                                                                \
    "format", 'f', 0, G_OPTION_ARG_FILENAME, (keyword),                                            \
        N_("Print as text (the default), json or csv"), N_("FORMAT")                               \
  }

/* Prints "tautline: " and one line on stderr, escaping whatever would steer a terminal. */
void tl_command_say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Says the error. Returns TL_EXIT_USAGE for a G_OPTION_ERROR, else EXIT_FAILURE. */
int tl_command_fail(const GError *error);
/* The exit status after printing from a result: says so and fails if events proved damaged. */
int tl_command_check_damage(const TlRun *run, const char *path);

int tl_check_main(int argc, char **argv);
int tl_compare_main(int argc, char **argv);
int tl_control_main(int argc, char **argv);
int tl_export_main(int argc, char **argv);
int tl_merge_main(int argc, char **argv);
int tl_whatif_main(int argc, char **argv);
int tl_modules_main(int argc, char **argv);
int tl_query_main(int argc, char **argv);
int tl_record_main(int argc, char **argv);
int tl_recover_main(int argc, char **argv);
int tl_report_main(int argc, char **argv);
int tl_resolve_main(int argc, char **argv);
int tl_view_main(int argc, char **argv);
