/* Burns processor time in each of the ways that a sampling signal could disturb, and aborts if one
 * is disturbed. */
#define _GNU_SOURCE
#include "../spin.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#define FOR_MS(ms) for (double end = now_ms() + (ms); now_ms() < end;)

static char buffer[8 << 20];

/* The kernel gives up on each of these at the first sign of a signal. */
static void fragile_calls(void) {
  int zeros = open("/dev/zero", O_RDONLY), set = epoll_create1(0);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  FOR_MS(400) {
    struct epoll_event event;
    assert(read(zeros, buffer, sizeof buffer) == sizeof buffer);
    assert(epoll_pwait2(set, &event, 1, &(struct timespec){0, 1000}, &before) == 0);
    assert(sigtimedwait(&all, NULL, &(struct timespec){0, 1000}) < 0 && errno == EAGAIN);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void coroutine(void) {
  for (volatile long i = 0; i < 400000000; i++) {
  }
}

static void tiny_stack(void) {
  enum {
    BELOW = 32768,
    STACK = 512
  };
  ucontext_t outer, inner;
  memset(buffer, 7, BELOW);
  getcontext(&inner);
  inner.uc_stack = (stack_t){.ss_sp = buffer + BELOW, .ss_size = STACK};
  inner.uc_link = &outer;
  makecontext(&inner, coroutine, 0);
  swapcontext(&outer, &inner);
  assert(buffer[0] == 7 && memcmp(buffer, buffer + 1, BELOW - 1) == 0);
}

static void own_signal_stack(void) {
  stack_t found, own = {.ss_sp = buffer + (1 << 20), .ss_size = 65536};
  assert(sigaltstack(&own, &found) == 0 && found.ss_flags == SS_DISABLE);
  spin(30);
  assert(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, &found) == 0 && found.ss_sp == own.ss_sp);
  assert(sigaltstack(NULL, &found) == 0 && found.ss_flags == SS_DISABLE);
}

static void *until_cancelled(void *unused) {
  for (;;)
    pthread_testcancel();
  return unused;
}

/* glibc carries out both by signals of its own. */
static void change_user_and_cancel(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, until_cancelled, NULL);
  FOR_MS(100)
  assert(setuid(getuid()) == 0);
  pthread_cancel(thread);
  pthread_join(thread, NULL);
}

static void forbid_signals_in_a_child(void) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_rt_sigreturn, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  int status;
  if (fork() == 0) {
    tiny_stack();
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0);
    spin(50);
    _exit(0);
  }
  assert(wait(&status) > 0 && status == 0);
}

int main(void) {
  fragile_calls();
  own_signal_stack();
  tiny_stack();
  change_user_and_cancel();
  forbid_signals_in_a_child();
  execlp("sh", "sh", "-c", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done", NULL);
  return 1;
}
