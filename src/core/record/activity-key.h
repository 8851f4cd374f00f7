/* An activity's settings as named text. The options and the keys of a file are this one list. */
#pragma once

#include "core/record/activity.h"

typedef enum {
  TL_KEY_TEXT,
  TL_KEY_PATH,
  TL_KEY_PROGRAM, /* a path, or without a slash a name */
  TL_KEY_FLAG,
  TL_KEY_TIME,
  TL_KEY_SIZE,
  TL_KEY_ANALYSIS,
  /* The rest have any number of values. */
  TL_KEY_ARGUMENTS,
  TL_KEY_ENVIRONMENT,
  TL_KEY_ADDED,
  TL_KEY_REMOVED,
  TL_KEY_LEVELS,
} TlKeyKind;

typedef struct {
  const char *name;
  TlKeyKind kind;
  size_t offset;
  const char *placeholder;
  const char *help; /* NULL for what is not an option */
} TlActivityKey;

/* Ends with a key that has no name. */
extern const TlActivityKey tl_activity_keys[];

/* Letter case, spaces, hyphens and underscores do not count. */
const TlActivityKey *tl_activity_key_find(const char *name);

static inline bool tl_activity_key_is_list(const TlActivityKey *key) {
  return key->kind >= TL_KEY_ARGUMENTS;
}

/* Sets the key's value, or adds one to its list. */
bool tl_activity_key_parse(const TlActivityKey *key, TlActivity *activity, const char *value,
                           GError **error);
/* The values that give the activity's setting; none for a default. */
char **tl_activity_key_print(const TlActivityKey *key, const TlActivity *activity);
