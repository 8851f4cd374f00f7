/* Runs that are written by a test instead of recorded. */
#pragma once

#include "core/model/run.h"

/* An empty run in memory, with one process and one module of interest. */
TlRun *written_run_new(TlTime wall, uint32_t cpus);
/* The first thread is the one on which the path ends. */
TlThreadId written_thread(TlRun *run, const char *name, TlThreadId creator, TlTime start,
                          TlTime end);
TlObjectId written_object(TlRun *run, const char *name, TlObjectType type);
/* A stack of function, in "written.c" at line, under main. */
TlStackId written_stack(TlRun *run, const char *function, uint32_t line);
/* Appends a wait. Without a waker, signal is ignored; without an object it is a sleep. */
void written_wait(TlRun *run, TlThreadId thread, TlWait wait);

/* A consistent, analysed run of about this many waits, on locks, condition variables and sleeps,
 * with holds, chains of waits, and 8 lines that wait and 8 that signal. */
TlRun *written_run_random(TlShelf *shelf, uint32_t seed, uint32_t threads, uint64_t waits);
