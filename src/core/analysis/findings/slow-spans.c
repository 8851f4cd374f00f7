/* In a server or a game: what makes the slowest requests or frames slower than the rest. */
#include "core/analysis/findings/finder.h"
#include "core/analysis/spans.h"

#define MOST_KINDS 8
#define MOST_CAUSES 2
/* Less than this is what any scheduler adds now and then. */
#define LEAST_DELAY (500 * TL_MICROSECOND)

static char *describe(TlFinder *finder, const TlSpanCause *cause, TlFinding *finding) {
  TlObjectType type = tl_run_object(finder->run, cause->object)->type;
  const char *where = tl_finder_place(finder, cause->stack);
  if (tl_object_type_is_lock(type)) {
    finding->kind = "span lock";
    finding->stack = cause->waker_stack ? cause->waker_stack : cause->stack;
    return g_strdup_printf(
        _("waiting at %s for %s, whose holder releases it at %s. Hold it for less "
          "time there"),
        where, tl_finder_object(finder, cause->object),
        tl_finder_place(finder, cause->waker_stack));
  }
  finding->kind = cause->stack                     ? "span wait"
                  : cause->state == TL_STATE_READY ? "span preemption"
                                                   : "span work";
  if (cause->object)
    return g_strdup_printf(_("waiting at %s for %s"), where,
                           tl_finder_object(finder, cause->object));
  if (cause->stack)
    return g_strdup_printf(_("sleeping at %s"), where);
  return g_strdup(cause->state == TL_STATE_READY     ? _("waiting for a processor")
                  : cause->state == TL_STATE_RUNNING ? _("on their own work")
                                                     : _("in ways that were not observed"));
}

void tl_find_slow_spans(TlFinder *finder) {
  g_autoptr(GArray) kinds = tl_spans_summarise(finder->run);
  for (guint k = 0; k < MIN(kinds->len, MOST_KINDS); k++) {
    const TlSpanKind *kind = &g_array_index(kinds, TlSpanKind, k);
    for (guint i = 0; kind->count >= 20 && i < MIN(kind->causes->len, MOST_CAUSES); i++) {
      const TlSpanCause *cause = &g_array_index(kind->causes, TlSpanCause, i);
      TlTime delay = cause->slow - cause->typical;
      if (delay < MAX(LEAST_DELAY, kind->median / 2))
        break;
      TlFinding finding = {0, NULL, cause->object, cause->stack, delay};
      g_autofree char *what = describe(finder, cause, &finding);
      tl_finder_add(
          finder, finding,
          _("Of %llu spans of %s, the median takes %s and the longest %s. The slowest 1%% "
            "spend %s more than the rest %s."),
          (unsigned long long)kind->count, tl_finder_object(finder, kind->object),
          tl_finder_time(finder, kind->median),
          tl_finder_time(finder, tl_place_length(kind->longest)), tl_finder_time(finder, delay),
          what);
    }
  }
}
