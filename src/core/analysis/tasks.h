/* Shares a list of tasks among the processors. */
#pragma once

#include <stddef.h>

/* Each holds chunks and tables of its own, and all share one file. */
#define TL_MOST_TASKS_AT_ONCE 8

/* How many there are processors for. */
size_t tl_tasks_at_once(void);

/* Calls task once for each index below count, and returns when all have. They begin in order, on
 * the calling thread and on as many more as there are processors for. */
void tl_tasks_run(size_t count, void (*task)(size_t index, void *data), void *data);
