/* Mistakes in an activity, by the field that holds them. Quick enough to call on each keystroke. */
#pragma once

#include "core/record/activity.h"

typedef enum {
  TL_FIELD_FOLDER,
  TL_FIELD_ENVIRONMENT,
  TL_FIELD_PROGRAM,
  TL_FIELD_LAUNCHER,
  TL_FIELD_INPUT,
  TL_FIELD_OUTPUT,
  TL_FIELD_ERRORS,
  TL_FIELD_DURATION,
  TL_N_ACTIVITY_FIELDS,
} TlActivityField;

/* The codes are the statuses that `tautline record` exits with. */
#define TL_LAUNCH_ERROR (tl_launch_error_quark())
GQuark tl_launch_error_quark(void);
typedef enum {
  TL_LAUNCH_ERROR_FAILED = 125,
  TL_LAUNCH_ERROR_CANNOT_RUN = 126,
  TL_LAUNCH_ERROR_NOT_FOUND = 127,
} TlLaunchError;

/* Sets such an error, with any bytes in it made safe to show, and returns false. */
bool tl_launch_fail(GError **error, TlLaunchError code, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The message is one line of valid UTF-8. */
bool tl_activity_check_field(const TlActivity *activity, TlActivityField field, GError **error);
/* Reports the first mistake in any field. */
bool tl_activity_check(const TlActivity *activity, GError **error);

/* The files with something in them that the redirections would replace. Never NULL. */
char **tl_activity_check_replaced(const TlActivity *activity);
/* Whether two of an activity's paths, either of which may be NULL, are one regular file. */
bool tl_activity_check_same_file(const TlActivity *activity, const char *one, const char *other);

/* The TlCheck of core/record/readiness.h, for an activity that has a program. */
GPtrArray *tl_activity_check_readiness(const TlActivity *activity);
