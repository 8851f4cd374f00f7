/* The starts and ends of the threads and programs of this process. */
#pragma once

#include "collector/stack.h"

#pragma GCC visibility push(hidden)
/* Starts a thread whose creation was not seen: the first of a program or of a fork, or one that
 * libc made itself. */
void tl_lifetime_begin(void);
/* Starts a thread on the stream that its creator claimed. */
void tl_lifetime_begin_created(TlRawLedger *ledger, TlCaller root);
/* Called in the child of a fork, any number of times. */
void tl_lifetime_forked(void);
/* Writes that the calling thread ends the process. */
void tl_lifetime_exit(void);
/* True in the child of a vfork, which runs on its parent's stream while the parent is suspended. */
bool tl_lifetime_is_borrowed(void);
void tl_lifetime_name_thread(pthread_t thread, const char *name);
/* For the thread with this handle, or else this tid. */
void tl_lifetime_note_affinity(pthread_t handle, pid_t tid, const void *mask, size_t size);
/* Call before making a child process. program is empty if it is not known. */
void tl_lifetime_note_spawn(const TlCaller *caller, const char *program);
/* The thread's processor time in nanoseconds, or 0 if it may not ask. */
uint64_t tl_lifetime_cpu_time(void);
/* How often it has been taken off a processor while it could have run on. */
uint64_t tl_lifetime_preemptions(void);
#pragma GCC visibility pop
