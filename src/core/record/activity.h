/* What to launch and how to record it: plain data, which the wizard and the options both edit.
 *
 * Strings belong to the activity (g_free), are bytes rather than UTF-8, and are NULL where unset.
 * A relative path is taken from the activity's folder. See also activity-file.h, activity-check.h,
 * activity-options.h and module-choice.h.
 */
#pragma once

#include "core/model/terms.h"

#include <gio/gio.h>

typedef enum {
  TL_ANALYSIS_AUTO,
  TL_ANALYSIS_THREADS,
  TL_ANALYSIS_OPENMP,
  TL_ANALYSIS_BOTH,
  TL_N_ANALYSES,
} TlAnalysisKind;

typedef enum {
  TL_INTEREST_DEFAULT,
  TL_INTEREST_ADDED,
  TL_INTEREST_REMOVED,
} TlInterest;

/* In place of a TlLevel: leave it to the activity, and failing that to the preferences. */
#define TL_LEVEL_DEFAULT (-1)

/* What the user said about a module. */
typedef struct {
  char *module; /* a path, or without a slash a name: "libz.so" also stands for libz.so.1.2 */
  TlInterest interest;
  int level;
} TlModuleChoice;

typedef struct {
  char *name;         /* for people; see tl_activity_title() */
  char *program;      /* the application of interest: a path, or a name on PATH */
  char **arguments;   /* never NULL */
  char *folder;       /* the working folder; unset means the current one */
  char **environment; /* NAME=VALUE, added to the user's; never NULL */
  TlAnalysisKind analysis;

  /* Started instead of program, with the arguments: a path, a name on PATH, or failing those a
   * command with shell quoting, such as "make check". */
  char *launcher;
  bool launcher_of_interest;

  char *input; /* files for stdin, stdout and stderr */
  char *output;
  char *errors;
  bool append_output;
  bool append_errors;
  bool errors_to_output;

  GArray *modules; /* TlModuleChoice; change it through tl_activity_choice() */
  int level;       /* for every module that has none of its own */

  bool start_paused;
  TlTime delay;        /* recording begins this long after the launch */
  TlTime duration;     /* the target is ended this long after the launch; 0 for never */
  uint64_t size_limit; /* recording stops at this many raw bytes; 0 for no limit */
  bool embed_sources;
  TlTime sample_period; /* of running threads' stacks; 0 for the default */
  bool no_samples;
  TlTime keep_last; /* these two make it a flight recording */
  uint64_t keep_size;
  TlTime snapshot_over; /* the length of span that saves a snapshot; 0 for none */
  char *sweep;          /* values of OMP_NUM_THREADS, with commas between: one run for each */
} TlActivity;

TlActivity *tl_activity_new(void);
TlActivity *tl_activity_copy(const TlActivity *activity);
void tl_activity_free(TlActivity *activity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlActivity, tl_activity_free)

/* Sets one of an activity's strings to a copy of text. Empty text unsets it. */
void tl_activity_set_text(char **field, const char *text);

/* The choice for a module, added if there is none. It lasts until the next is added. */
TlModuleChoice *tl_activity_choice(TlActivity *activity, const char *module);

/* Its name, else its program's, as valid UTF-8. */
char *tl_activity_title(const TlActivity *activity);

/* A path of the activity's, made absolute. */
char *tl_activity_path(const TlActivity *activity, const char *path);
/* Makes every relative path absolute, taking it from base instead of the activity's folder. */
void tl_activity_anchor(TlActivity *activity, const char *base);

/* The user's environment with the activity's variables. */
char **tl_activity_environment(const TlActivity *activity);
/* Where the launch would find a program or launcher, as an absolute path; NULL if nowhere. */
char *tl_activity_find(const TlActivity *activity, const char *program);
/* The launcher as a command, without the arguments; NULL if there is none. */
char **tl_activity_launcher_words(const TlActivity *activity);
/* What is started: the launcher or else the program, then the arguments. */
char **tl_activity_words(const TlActivity *activity);
bool tl_activity_redirects(const TlActivity *activity);
/* What is started, quoted for a shell and fit to keep in a result: it has no variable's value. */
char *tl_activity_command(const TlActivity *activity);
