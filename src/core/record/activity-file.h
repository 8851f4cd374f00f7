/* Activities as key files, fit to edit by hand and to commit. docs/launching.md lists the keys. */
#pragma once

#include "core/record/activity.h"

#define TL_ACTIVITY_SUFFIX ".tautline-activity"

/* Paths come back absolute. An error names the file and, where it can, the line. */
TlActivity *tl_activity_file_load(const char *path, GError **error);
/* Replaces path atomically. Paths near the file are written relative to it. */
bool tl_activity_file_save(const TlActivity *activity, const char *path, GError **error);

/* The same for text, whose relative paths are taken from the folder base. */
TlActivity *tl_activity_file_parse(const char *text, size_t length, const char *base,
                                   GError **error);
char *tl_activity_file_print(const TlActivity *activity, const char *base);
