/* What a run's parts are called, wherever they are shown. Each is a new string of valid UTF-8. */
#pragma once

#include "core/model/run.h"

/* Its own name, else its entry function, else its program; then its id: "worker (3)". */
char *tl_run_thread_name(const TlRun *run, TlThreadId id);
/* Its variable, else its type and where it was made: "mutex at queue.c:41". Not translated. */
char *tl_run_object_name(const TlRun *run, TlObjectId id);
/* Its function, else its module and address: "libz.so.1+0x4a31". */
char *tl_run_function_name(const TlRun *run, TlFrameId id);
/* Its file, without folders, and line: "queue.c:41". Else its module and address. */
char *tl_run_location_name(const TlRun *run, TlFrameId id);
