/* What /proc shows of one process that this one has started. */
#pragma once

#include "core/model/units.h"

typedef struct TlProcessView TlProcessView;

typedef struct {
  TlTime ran, ready;
  uint64_t turns; /* on a processor */
  bool blocked;
  int64_t call; /* these four only if it is blocked; -1 outside a system call */
  uint64_t argument, sp, pc;
} TlThreadView;

typedef struct {
  char *path, *build_id;
  uint64_t start, end, bias;
  bool is_program;
} TlMappedModule;

TlProcessView *tl_process_view_new(int32_t pid);
void tl_process_view_free(TlProcessView *view);

/* Their ids, as int32_t; none once the process has gone. */
GArray *tl_process_view_threads(TlProcessView *view);
/* Whether its program is another than at the previous call. All its modules are then new. */
bool tl_process_view_has_new_program(TlProcessView *view);
/* The ids of the processes that its first thread has started. */
GArray *tl_process_view_children(int32_t pid);
/* False if the thread has gone, or may not be looked at. */
bool tl_process_view_thread(TlProcessView *view, int32_t tid, TlThreadView *thread);
char *tl_process_view_thread_name(TlProcessView *view, int32_t tid);
/* Returns how many bytes could be read. */
size_t tl_process_view_read(TlProcessView *view, uint64_t address, void *to, size_t size);
/* The TlMappedModule that no earlier call has given. It looks seldom, unless pc is in none of
 * those.
 */
GArray *tl_process_view_new_modules(TlProcessView *view, uint64_t pc);
