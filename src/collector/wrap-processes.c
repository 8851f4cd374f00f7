/* Making child processes, waiting for them, and leaving without exit handlers. */
#include "collector/environment.h"
#include "collector/lifetime.h"
#include "collector/waits.h"

#include <errno.h>

static void note_child(TlRawType type, pid_t pid) {
  tl_log_note(TL_RAW_PAUSED, NULL, (TlRawEvent){.type = (uint8_t)type, .value = (uint64_t)pid});
}

static pid_t forked(pid_t pid) {
  if (pid == 0)
    tl_lifetime_forked();
  else if (pid > 0)
    note_child(TL_RAW_SPAWNED, pid);
  return pid;
}

TL_WRAPPER pid_t fork(void) {
  tl_lifetime_note_spawn(TL_CALLER, "");
  return forked(TL_REAL(fork)());
}

TL_WRAPPER pid_t _Fork(void) {
  tl_lifetime_note_spawn(TL_CALLER, "");
  return forked(TL_REAL(_Fork)());
}

#define SPAWN_WRAPPER(name)                                                                        \
  TL_WRAPPER int name(pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions,  \
                      const posix_spawnattr_t *attributes, char *const arguments[],                \
                      char *const given[]) {                                                       \
    TL_ENVIRONMENT(environment, given);                                                            \
    pid_t child = 0;                                                                               \
    pid = pid ? pid : &child;                                                                      \
    tl_lifetime_note_spawn(TL_CALLER, program);                                                    \
    int result = TL_REAL(name)(pid, program, actions, attributes, arguments, environment);         \
    if (result == 0)                                                                               \
      note_child(TL_RAW_SPAWNED, *pid);                                                            \
    return result;                                                                                 \
  }

SPAWN_WRAPPER(posix_spawn)
SPAWN_WRAPPER(posix_spawnp)

#define CHILD_WAIT(name)                                                                           \
  { .caller = TL_CALLER_OF(name), .object.kind = TL_RAW_PROCESS }

TL_WRAPPER int system(const char *given) {
  TL_COMMAND(command, given);
  TlWait wait = CHILD_WAIT(__func__);
  tl_lifetime_note_spawn(wait.caller, "");
  tl_wait_begin(&wait);
  int result = TL_REAL(system)(command);
  tl_wait_end(&wait, TL_RAW_DONE, 0);
  return result;
}

TL_WRAPPER FILE *popen(const char *given, const char *mode) {
  TL_COMMAND(command, given);
  tl_lifetime_note_spawn(TL_CALLER, "");
  return TL_REAL(popen)(command, mode);
}

TL_WRAPPER int pclose(FILE *stream) {
  TlWait wait = CHILD_WAIT(__func__);
  tl_wait_begin(&wait);
  int result = TL_REAL(pclose)(stream);
  tl_wait_end(&wait, TL_RAW_DONE, 0);
  return result;
}

/* found is the child whose state changed, 0 for none, or negative after an error. */
static void end_child_wait(TlWait *wait, int options, pid_t found, bool ended) {
  if (found > 0 && ended)
    note_child(TL_RAW_REAPED, found);
  if (!(options & WNOHANG))
    tl_wait_end(wait, tl_wait_outcome(found < 0 ? errno : 0), found > 0 ? (uint64_t)found : 0);
}

TL_INLINE pid_t wait_for_child(const char *name, pid_t pid, int *status, int options,
                               struct rusage *usage) {
  TlWait wait = CHILD_WAIT(name);
  int own_status = 0;
  status = status ? status : &own_status;
  if (!(options & WNOHANG))
    tl_wait_begin(&wait);
  pid_t found = TL_REAL(wait4)(pid, status, options, usage);
  end_child_wait(&wait, options, found, found > 0 && (WIFEXITED(*status) || WIFSIGNALED(*status)));
  return found;
}

TL_WRAPPER pid_t wait(int *status) {
  return wait_for_child(__func__, -1, status, 0, NULL);
}

TL_WRAPPER pid_t waitpid(pid_t pid, int *status, int options) {
  return wait_for_child(__func__, pid, status, options, NULL);
}

TL_WRAPPER pid_t wait3(int *status, int options, struct rusage *usage) {
  return wait_for_child(__func__, -1, status, options, usage);
}

TL_WRAPPER pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage) {
  return wait_for_child(__func__, pid, status, options, usage);
}

TL_WRAPPER int waitid(idtype_t type, id_t id, siginfo_t *info, int options) {
  TlWait wait = CHILD_WAIT(__func__);
  siginfo_t own_info = {0};
  info = info ? info : &own_info;
  if (!(options & WNOHANG))
    tl_wait_begin(&wait);
  int result = TL_REAL(waitid)(type, id, info, options);
  bool ended = result == 0 && (info->si_code == CLD_EXITED || info->si_code == CLD_KILLED ||
                               info->si_code == CLD_DUMPED);
  end_child_wait(&wait, options, result == 0 ? info->si_pid : -1, ended);
  return result;
}

TL_WRAPPER void _exit(int status) {
  tl_lifetime_exit();
  TL_REAL(_exit)(status);
  __builtin_unreachable();
}

TL_WRAPPER void _Exit(int status) {
  _exit(status);
}
