#include "collector/environment.h"

#include "collector/modules.h"

#define PRELOAD "LD_PRELOAD="
#define ARENA TL_ARENA_VARIABLE "="
/* Says that the variables were put into an environment that the program had cleared of them. */
#define HIDE "TAUTLINE_HIDE=1"
#define ASAN "ASAN_OPTIONS="
/* GCC's AddressSanitizer otherwise refuses to start behind any preloaded library. */
#define ASAN_OPTION "verify_asan_link_order=0"

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *value_of(char *const *environment, const char *prefix) {
  const char *value = NULL;
  for (; environment && *environment; environment++)
    if (starts_with(*environment, prefix))
      value = *environment + strlen(prefix);
  return value;
}

static bool lacks(char *const *environment, const char *prefix, const char *part) {
  const char *value = value_of(environment, prefix);
  return !value || !strstr(value, part);
}

/* A seccomp filter passes to the next program, where it could kill the collector's start. */
static bool is_right(char *const *environment) {
  const char *arena = value_of(environment, ARENA);
  if (tl_process.confined)
    return !arena;
  if (!tl_process_connect() || tl_process_mode() == TL_RAW_STOPPED)
    return true;
  /* Another arena means that the target is itself recording this child. */
  if (arena && strcmp(arena, tl_process.arena_setting + strlen(ARENA)) != 0)
    return true;
  return arena && !lacks(environment, PRELOAD, tl_modules_collector()) &&
         !lacks(environment, ASAN, ASAN_OPTION);
}

static size_t count(char *const *environment) {
  size_t n = 0;
  while (environment && environment[n])
    n++;
  return n;
}

static size_t setting_size(char *const *environment, const char *prefix, const char *part) {
  const char *value = value_of(environment, prefix);
  return strlen(prefix) + strlen(part) + 1 + (value ? strlen(value) : 0) + 1;
}

size_t tl_environment_room(char *const *environment) {
  if (is_right(environment))
    return 0;
  return (count(environment) + 5) * sizeof(char *) +
         setting_size(environment, PRELOAD, tl_modules_collector()) +
         setting_size(environment, ASAN, ASAN_OPTION);
}

/* Writes the variable with part in front of its list, and returns the place after it. */
static char *write_setting(char *place, char *const *environment, const char *prefix,
                           const char *part) {
  const char *value = value_of(environment, prefix);
  place = stpcpy(place, prefix);
  if (lacks(environment, prefix, part))
    place = stpcpy(stpcpy(place, part), value && *value ? ":" : "");
  return stpcpy(place, value ? value : "") + 1;
}

char *const *tl_environment_complete(char *const *environment, void *room) {
  size_t n = count(environment);
  char **next = room;
  for (size_t i = 0; i < n; i++)
    if (!starts_with(environment[i], ARENA) &&
        (tl_process.confined ||
         !(starts_with(environment[i], PRELOAD) || starts_with(environment[i], ASAN))))
      *next++ = environment[i];

  if (!tl_process.confined) {
    char *preload = (char *)((char **)room + n + 5);
    char *asan = write_setting(preload, environment, PRELOAD, tl_modules_collector());
    write_setting(asan, environment, ASAN, ASAN_OPTION);
    *next++ = preload;
    *next++ = asan;
    *next++ = tl_process.arena_setting;
    if (!value_of(environment, ARENA))
      *next++ = (char *)HIDE;
  }
  *next = NULL;
  return room;
}

/* Takes part from the front of a variable's list, in place. NULL if nothing else is left. */
static char *without(char *setting, const char *prefix, const char *part) {
  if (!setting || !starts_with(setting, prefix) || !starts_with(setting + strlen(prefix), part))
    return setting;
  size_t length = strlen(prefix);
  char *rest = setting + length + strlen(part);
  return *rest ? memmove(rest + 1 - length, setting, length) : NULL;
}

/* The array keeps its end, since some runtimes look for the auxiliary vector after it. */
void tl_environment_hide(void) {
  if (!value_of(environ, HIDE))
    return;
  char **kept = environ + count(environ);
  for (char **each = kept; each-- > environ;) {
    char *setting = without(without(*each, PRELOAD, tl_modules_collector()), ASAN, ASAN_OPTION);
    if (setting && !starts_with(setting, ARENA) && !starts_with(setting, HIDE))
      *--kept = setting;
  }
  environ = kept;
}

/* Replacing environ for the call would race with other threads, so the shell sets the variables. */
static const char *const exports[] = {
    "export " HIDE " " ASAN ASAN_OPTION "\"${ASAN_OPTIONS:+:$ASAN_OPTIONS}\" " PRELOAD "'",
    "'\"${LD_PRELOAD:+:$LD_PRELOAD}\" '",
    "'; ",
};

size_t tl_environment_command_room(const char *command) {
  if (!command || tl_process.confined || is_right(environ) ||
      strchr(tl_modules_collector(), '\'') || strchr(tl_process.arena_setting, '\''))
    return 0;
  return strlen(exports[0]) + strlen(tl_modules_collector()) + strlen(exports[1]) +
         strlen(tl_process.arena_setting) + strlen(exports[2]) + strlen(command) + 1;
}

const char *tl_environment_complete_command(const char *command, char *room) {
  char *place = stpcpy(stpcpy(room, exports[0]), tl_modules_collector());
  place = stpcpy(stpcpy(place, exports[1]), tl_process.arena_setting);
  stpcpy(stpcpy(place, exports[2]), command);
  return room;
}
