/* The saved activities that the user has made or opened, with their results: the sidebar's data.
 *
 * An activity is known by the absolute path of its file. Each call reads the list afresh.
 */
#pragma once

#include "core/record/activity.h"

typedef struct {
  char *path;
  char *title;
  char **results; /* those that still exist, newest first */
} TlListedActivity;

/* TlListedActivity, by title, without those whose file is gone. */
GPtrArray *tl_activity_list_read(void);

/* Saves an activity, lists it and trusts it. With no path, it gets a new file in the user's data
 * folder. Returns the file's path. */
char *tl_activity_list_save(const TlActivity *activity, const char *path, GError **error);
/* Lists a file from elsewhere, without trusting it. */
bool tl_activity_list_add(const char *path, GError **error);
/* Returns the path of the copy, which has no results and is trusted only if the original is. */
char *tl_activity_list_duplicate(const char *path, GError **error);
bool tl_activity_list_rename(const char *path, const char *name, GError **error);
/* Moves the file to the trash. Its results stay. */
bool tl_activity_list_trash(const char *path, GError **error);

/* Whether the user has agreed to run just this activity from that file. Any change to what it
 * does, as by a pull from elsewhere, ends the trust: show the command and ask again. */
bool tl_activity_list_is_trusted(const char *path, const TlActivity *activity);
bool tl_activity_list_trust(const char *path, const TlActivity *activity, GError **error);

/* An unused path for the activity's next result, which is listed with it once it exists. */
char *tl_activity_list_new_result(const char *path, GError **error);
