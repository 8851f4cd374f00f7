/* Annotates itself through Intel's ittnotify: frames, tasks, an event, a lock of its own, a
 * thread's name and a pause. */
#include "../spin.h"

#ifdef REAL_ITTNOTIFY
#include <ittnotify.h>
#else
#include "client.h"
#endif
#include <pthread.h>
#include <stdatomic.h>

static atomic_int gate = 1;

static void *waiter(void *unused) {
  __itt_thread_set_name("the waiter");
  __itt_sync_prepare(&gate);
  __itt_sync_cancel(&gate);
  __itt_sync_prepare(&gate); /* WAIT LINE */
  while (gate) {
  }
  __itt_sync_acquired(&gate);
  return unused;
}

int main(void) {
  __itt_domain *domain = __itt_domain_create("game");
  __itt_string_handle *physics = __itt_string_handle_create("physics");
  __itt_event loading = __itt_event_create("loading", 7);
  __itt_sync_create(&gate, "spin gate", "city gate", 0);
  pthread_t thread;
  pthread_create(&thread, NULL, waiter, NULL);
  nap(100);
  __itt_sync_releasing(&gate); /* SIGNAL LINE */
  gate = 0;
  pthread_join(thread, NULL);

  for (int frame = 0; frame < 10; frame++) {
    __itt_frame_begin_v3(domain, NULL);
    __itt_task_begin(domain, __itt_null, __itt_null, physics);
    nap(2);
    __itt_task_end(domain);
    nap(1);
    __itt_frame_end_v3(domain, NULL);
  }
  __itt_pause();
  __itt_event_start(loading);
  nap(50);
  __itt_event_end(loading);
  __itt_resume();
  __itt_event_start(loading);
  nap(5);
  __itt_event_end(loading);
  return 0;
}
