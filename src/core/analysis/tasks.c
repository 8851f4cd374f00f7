#include "core/analysis/tasks.h"

#include <glib.h>
#include <stdatomic.h>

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

size_t tl_tasks_at_once(void) {
  return MIN(g_get_num_processors(), TL_MOST_TASKS_AT_ONCE);
}

void tl_tasks_run(size_t count, void (*task)(size_t index, void *data), void *data) {
  List list = {count, task, data};
  GThread *helpers[TL_MOST_TASKS_AT_ONCE];
  /* One task too many is best shared out by the kernel. */
  size_t processors = tl_tasks_at_once();
  size_t n_helpers = 0,
         wanted = MIN(count <= processors + 1 ? count : processors, TL_MOST_TASKS_AT_ONCE);
  while (n_helpers + 1 < wanted &&
         (helpers[n_helpers] = g_thread_try_new("analysis", work, &list, NULL)))
    n_helpers++;
  work(&list);
  while (n_helpers > 0)
    g_thread_join(helpers[--n_helpers]);
}
