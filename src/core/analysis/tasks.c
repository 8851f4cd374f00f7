#include "core/analysis/tasks.h"

#include <glib.h>
#include <stdatomic.h>

/* Each holds chunks and tables of its own, and all share one file. */
#define MOST_THREADS 8

typedef struct {
  size_t count;
  void (*task)(size_t index, void *data);
  void *data;
  atomic_size_t next;
} List;

static void *work(void *data) {
  List *list = data;
  for (size_t index; (index = list->next++) < list->count;)
    list->task(index, list->data);
  return NULL;
}

void tl_tasks_run(size_t count, void (*task)(size_t index, void *data), void *data) {
  List list = {count, task, data};
  GThread *helpers[MOST_THREADS];
  /* One task too many is best shared out by the kernel. */
  size_t processors = g_get_num_processors();
  size_t n_helpers = 0, wanted = MIN(count <= processors + 1 ? count : processors, MOST_THREADS);
  while (n_helpers + 1 < wanted &&
         (helpers[n_helpers] = g_thread_try_new("analysis", work, &list, NULL)))
    n_helpers++;
  work(&list);
  while (n_helpers > 0)
    g_thread_join(helpers[--n_helpers]);
}
