/* Replacing the program. libc's forms call one another directly, so each needs its own wrapper. */
#include "collector/environment.h"
#include "collector/kernel.h"
#include "collector/lifetime.h"
#include "collector/stack.h"

#include <stdarg.h>

static void note_vfork(TlRawOutcome outcome) {
  tl_log_note(TL_RAW_PAUSED, NULL,
              (TlRawEvent){.type = TL_RAW_SPAWNED,
                           .kind = (uint8_t)outcome,
                           .value = (uint64_t)TL_KERNEL(getpid)});
}

/* Returns whether the thread gave up its stream, which the new program could not find again. */
static bool before_exec(const TlCaller *caller, const char *path) {
  if (tl_lifetime_is_borrowed()) {
    /* No wrapper can stand in front of vfork, so its child speaks for it. */
    tl_lifetime_note_spawn(caller, path);
    note_vfork(TL_RAW_DONE);
    return false;
  }
  if (!tl_log_enter(TL_RAW_PAUSED))
    return false;
  tl_log_write_payload((TlRawEvent){.type = TL_RAW_EXEC, .time = tl_process_now()}, path,
                       strnlen(path, TL_RAW_MOST_BYTES / 2), "", 1);
  tl_log_release_stream();
  tl_log_leave();
  return true;
}

static int after_failure(bool released, int result) {
  TlRawLedger *ledger = released ? tl_log_claim_stream() : NULL;
  if (ledger)
    tl_log_adopt_stream(ledger);
  else if (tl_lifetime_is_borrowed())
    note_vfork(TL_RAW_REFUSED);
  return result;
}

#define EXEC(path, given, call)                                                                    \
  do {                                                                                             \
    TL_ENVIRONMENT(environment, given);                                                            \
    bool released = before_exec(TL_CALLER, path);                                                  \
    return after_failure(released, call);                                                          \
  } while (0)

TL_WRAPPER int execve(const char *path, char *const arguments[], char *const given[]) {
  EXEC(path, given, TL_REAL(execve)(path, arguments, environment));
}

TL_WRAPPER int execvpe(const char *name, char *const arguments[], char *const given[]) {
  EXEC(name, given, TL_REAL(execvpe)(name, arguments, environment));
}

TL_WRAPPER int fexecve(int fd, char *const arguments[], char *const given[]) {
  EXEC("", given, TL_REAL(fexecve)(fd, arguments, environment));
}

TL_WRAPPER int execveat(int folder, const char *path, char *const arguments[], char *const given[],
                        int flags) {
  EXEC(path, given, TL_REAL(execveat)(folder, path, arguments, environment, flags));
}

TL_WRAPPER int execv(const char *path, char *const arguments[]) {
  return execve(path, arguments, environ);
}

TL_WRAPPER int execvp(const char *name, char *const arguments[]) {
  return execvpe(name, arguments, environ);
}

/* Calls exec with the listed arguments as an array, and the environment after them or our own. */
static int exec_list(__typeof__(execve) *exec, const char *path, const char *first, va_list rest,
                     bool has_environment) {
  va_list counted;
  va_copy(counted, rest);
  size_t count = 1;
  for (const char *argument = first; argument; argument = va_arg(counted, const char *))
    count++;
  va_end(counted);

  char **arguments = __builtin_alloca(count * sizeof *arguments);
  arguments[0] = (char *)first;
  for (size_t i = 1; i < count; i++)
    arguments[i] = va_arg(rest, char *);
  return exec(path, arguments, has_environment ? va_arg(rest, char **) : environ);
}

#define LIST_WRAPPER(name, exec, has_environment)                                                  \
  TL_WRAPPER int name(const char *path, const char *first, ...) {                                  \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_list(exec, path, first, rest, has_environment);                              \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

LIST_WRAPPER(execl, execve, false)
LIST_WRAPPER(execle, execve, true)
LIST_WRAPPER(execlp, execvpe, false)
