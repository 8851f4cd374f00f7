/* The functions that the wrappers stand in front of. */
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

/* What _FORTIFY_SOURCE calls instead. */
ssize_t __read_chk(int fd, void *to, size_t size, size_t room);
int __poll_chk(struct pollfd *fds, nfds_t count, int limit, size_t room);

/* clang-format off */
#define TL_REAL_FUNCTIONS(X) \
  X(pthread_mutex_lock) X(pthread_mutex_trylock) X(pthread_mutex_unlock) \
  X(pthread_mutex_timedlock) X(pthread_mutex_clocklock) \
  X(pthread_mutex_init) X(pthread_mutex_destroy) \
  X(pthread_rwlock_rdlock) X(pthread_rwlock_tryrdlock) \
  X(pthread_rwlock_timedrdlock) X(pthread_rwlock_clockrdlock) \
  X(pthread_rwlock_wrlock) X(pthread_rwlock_trywrlock) \
  X(pthread_rwlock_timedwrlock) X(pthread_rwlock_clockwrlock) \
  X(pthread_rwlock_unlock) X(pthread_rwlock_init) X(pthread_rwlock_destroy) \
  X(pthread_spin_lock) X(pthread_spin_trylock) X(pthread_spin_unlock) \
  X(pthread_spin_init) X(pthread_spin_destroy) \
  X(pthread_cond_clockwait) \
  X(sem_wait) X(sem_trywait) X(sem_timedwait) X(sem_clockwait) X(sem_post) \
  X(sem_init) X(sem_destroy) X(sem_close) \
  X(pthread_barrier_wait) X(pthread_barrier_init) X(pthread_barrier_destroy) \
  X(pthread_once) X(call_once) \
  X(mtx_lock) X(mtx_trylock) X(mtx_timedlock) X(mtx_unlock) X(mtx_init) X(mtx_destroy) \
  X(cnd_wait) X(cnd_timedwait) X(cnd_signal) X(cnd_broadcast) X(cnd_init) X(cnd_destroy) \
  X(pthread_create) X(pthread_join) X(pthread_tryjoin_np) X(pthread_timedjoin_np) \
  X(pthread_clockjoin_np) X(pthread_detach) X(pthread_exit) X(pthread_setname_np) \
  X(thrd_create) X(thrd_join) X(thrd_detach) X(thrd_exit) X(thrd_sleep) \
  X(sched_setaffinity) X(pthread_setaffinity_np) \
  X(nanosleep) X(clock_nanosleep) X(usleep) X(sleep) X(pause) X(sigsuspend) \
  X(fork) X(_Fork) X(_exit) X(posix_spawn) X(posix_spawnp) X(system) X(popen) X(pclose) \
  X(execve) X(execvpe) X(fexecve) X(execveat) X(wait4) X(waitid) \
  X(dlclose) X(munmap) X(shmdt) X(prctl) X(syscall) X(sigaltstack) \
  X(read) X(__read_chk) X(readv) X(recv) X(recvfrom) X(recvmsg) X(pread) X(pread64) \
  X(write) X(writev) X(send) X(sendto) X(sendmsg) X(pwrite) X(pwrite64) \
  X(eventfd_read) X(eventfd_write) X(fsync) X(fdatasync) X(flock) X(lockf) X(fcntl) X(fcntl64) \
  X(ioctl) \
  X(accept) X(accept4) X(connect) X(mq_receive) X(mq_timedreceive) X(mq_send) X(msgrcv) X(msgsnd) \
  X(sigwait) X(sigwaitinfo) X(sigtimedwait) \
  X(fread) X(fread_unlocked) X(fwrite) X(fwrite_unlocked) X(fgets) X(__uflow) X(fflush) \
  X(getdelim) X(__getdelim) X(__overflow) \
  X(poll) X(__poll_chk) X(ppoll) X(select) X(pselect) X(epoll_wait) X(epoll_pwait) X(epoll_ctl) \
  X(close) X(fclose) X(dup2) X(dup3) X(eventfd) X(pipe) X(pipe2) X(socketpair)

/* On x86-64 these have a second version, for an older and smaller pthread_cond_t. */
#define TL_CONDITION_FUNCTIONS(X) \
  X(pthread_cond_wait) X(pthread_cond_timedwait) X(pthread_cond_signal) \
  X(pthread_cond_broadcast) X(pthread_cond_init) X(pthread_cond_destroy)
/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare members */
#define TL_REAL_MEMBER(name) __typeof__(name) *name;
#define TL_OLD_MEMBER(name) __typeof__(name) *old_##name;
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct {
  TL_REAL_FUNCTIONS(TL_REAL_MEMBER)
  TL_CONDITION_FUNCTIONS(TL_REAL_MEMBER)
  TL_CONDITION_FUNCTIONS(TL_OLD_MEMBER)
} TlReal;

#pragma GCC visibility push(hidden)
extern TlReal tl_real;
/* Looks them all up at once, so that no later call needs the loader. */
void tl_real_resolve(void);
#pragma GCC visibility pop

#define TL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define TL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define TL_REAL(name) (TL_LIKELY(tl_real.name) ? tl_real.name : (tl_real_resolve(), tl_real.name))
#define TL_LIST(...) __VA_ARGS__
#define TL_WRAPPER __attribute__((visibility("default")))
/* For a part of a wrapper that the wrapper ends by calling, and that so has the wrapper's caller as
 * its own. Keeping it apart spares the quick path the stores of a large frame. */
#define TL_TAIL static __attribute__((noinline))
/* For code that must become part of a wrapper, to see the wrapper's caller as its own. */
#define TL_INLINE static inline __attribute__((always_inline))
