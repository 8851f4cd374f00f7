/* Threads that were still waiting when the run ended, and can never have gone on. */
#include "core/analysis/findings/finder.h"
#include "core/model/names.h"

typedef struct {
  TlThreadId holder;
  TlStackId taken_at;
} Holding;

typedef struct {
  TlWait wait; /* its end is 0 unless the thread is stuck in it */
  TlThreadId walk;
} Stuck;

/* The locks that a thread holds are marked just before each wait, and before its end. */
static void read_thread(const TlRun *run, TlThreadId id, Stuck *stuck, Holding *holdings) {
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(run, TL_STREAM_WAITS, id), TL_TIME_MAX);
  const TlWait *last = tl_cursor_previous(&waits);
  if (last && last->outcome == TL_OUTCOME_UNFINISHED)
    stuck->wait = *last;
  TlTime time = stuck->wait.end ? stuck->wait.start : tl_run_thread(run, id)->end;
  g_auto(TlCursor) marks =
      tl_cursor_at(tl_run_stream(run, TL_STREAM_MARKS, id), time - TL_MICROSECOND);
  for (const TlMark *mark; (mark = tl_cursor_next(&marks));)
    if (mark->kind == TL_MARK_HOLDING)
      holdings[mark->object] = (Holding){id, mark->stack};
}

/* The thread that alone can end a wait, or 0. */
static TlThreadId awaited(const TlRun *run, const Stuck *stuck, const Holding *holdings) {
  const TlObject *object = tl_run_object(run, stuck->wait.object);
  return object->type == TL_OBJECT_THREAD       ? object->thread
         : tl_object_type_is_lock(object->type) ? holdings[stuck->wait.object].holder
                                                : 0;
}

static void add_cycle(TlFinder *finder, TlThreadId first, const Stuck *stuck,
                      const Holding *holdings) {
  const TlRun *run = finder->run;
  g_autoptr(GString) text = g_string_new(_("Deadlock."));
  TlThreadId id = first;
  do {
    TlObjectId held = stuck[id].wait.object;
    id = awaited(run, &stuck[id], holdings);
    const char *name = tl_finder_keep(finder, tl_run_thread_name(run, id));
    const char *wanted = tl_finder_object(finder, stuck[id].wait.object);
    const char *where = tl_finder_place(finder, stuck[id].wait.stack);
    g_string_append_c(text, ' ');
    if (holdings[held].holder)
      g_string_append_printf(text, _("%s holds %s, taken at %s, and waits for %s at %s."), name,
                             tl_finder_object(finder, held),
                             tl_finder_place(finder, holdings[held].taken_at), wanted, where);
    else
      g_string_append_printf(text, _("%s waits for %s at %s."), name, wanted, where);
  } while (id != first);
  tl_finder_add(finder,
                (TlFinding){0, "deadlock", stuck[first].wait.object, stuck[first].wait.stack, -1},
                "%s %s", text->str, _("Take these locks in one order everywhere."));
}

void tl_find_hangs(TlFinder *finder) {
  const TlRun *run = finder->run;
  g_autofree Stuck *stuck = g_new0(Stuck, run->threads->len);
  g_autofree Holding *holdings = g_new0(Holding, run->objects->len);
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    read_thread(run, id, &stuck[id], holdings);

  for (TlThreadId start = 1; start <= TL_LAST_ID(run->threads); start++) {
    TlThreadId id = start;
    for (; id && !stuck[id].walk; id = awaited(run, &stuck[id], holdings))
      stuck[id].walk = start;
    if (id && stuck[id].walk == start)
      add_cycle(finder, id, stuck, holdings);
  }

  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    const TlWait *wait = &stuck[id].wait;
    Holding *holding = &holdings[wait->object];
    /* A holder that ends the process takes its waiters with it. */
    if (!holding->holder || stuck[holding->holder].wait.end ||
        tl_run_thread(run, holding->holder)->end > wait->end - 10 * TL_MILLISECOND)
      continue;
    tl_finder_add(
        finder, (TlFinding){0, "abandoned lock", wait->object, holding->taken_at, -1},
        _("%s ended while holding %s, which it took at %s. %s waits for it for ever at %s. "
          "Release it on every way out, or make it a robust mutex."),
        tl_finder_keep(finder, tl_run_thread_name(run, holding->holder)),
        tl_finder_object(finder, wait->object), tl_finder_place(finder, holding->taken_at),
        tl_finder_keep(finder, tl_run_thread_name(run, id)), tl_finder_place(finder, wait->stack));
    holding->holder = 0;
  }
}
