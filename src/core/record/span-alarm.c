/* Spans are found by analysis, so each look is a snapshot that is thrown away unless it is wanted.
 */
#include "config.h"

#include "core/record/span-alarm.h"

#include "core/record/live-run.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

#define SHORTEST_PERIOD (250 * TL_MILLISECOND)
#define PERIOD_FOR_A_SIZE (2 * TL_SECOND)

struct TlSpanAlarm {
  TlLiveRun run;
  char *name;
  TlTime threshold, period;
  void (*say)(const char *);
  GThread *thread;
  GCancellable *cancellable;
  TlTime unseen, worst; /* of the look in hand: how far back it goes, and its longest span */
};

static bool has_slow_span(const TlRun *run, void *data) {
  TlSpanAlarm *alarm = data;
  alarm->worst = 0;
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++) {
    g_auto(TlCursor) spans =
        tl_cursor_at(tl_run_stream(run, TL_STREAM_SPANS, id), run->wall - alarm->unseen);
    for (const TlExtent *span; (span = tl_cursor_next(&spans));)
      alarm->worst = MAX(alarm->worst, span->end - span->start);
  }
  return alarm->worst > alarm->threshold;
}

static void *watch(void *data) {
  TlSpanAlarm *alarm = data;
  setpriority(PRIO_PROCESS, (id_t)gettid(), 19);
  GPollFD cancelled;
  g_cancellable_make_pollfd(alarm->cancellable, &cancelled);
  TlConversionWatcher watcher = {
      .data = alarm, .cancellable = alarm->cancellable, .is_wanted = has_slow_span};
  int64_t looked = g_get_monotonic_time();
  for (unsigned saved = 0; saved < TL_MOST_ALARM_SNAPSHOTS &&
                           g_poll(&cancelled, 1, (int)(alarm->period / TL_MILLISECOND)) <= 0;) {
    alarm->unseen = (g_get_monotonic_time() - looked) * TL_MICROSECOND;
    looked += alarm->unseen / TL_MICROSECOND;
    g_autofree char *written = NULL;
    g_autoptr(TlRun) run = tl_live_run_snapshot(&alarm->run, alarm->name, &watcher, &written, NULL);
    if (!run)
      continue;
    g_autofree char *length = tl_time_format(alarm->worst),
                    *shown = g_filename_display_name(written);
    g_autofree char *line =
        g_strdup_printf(_("A span took %s. The run around it is in %s."), length, shown);
    alarm->say(line);
    if (++saved == TL_MOST_ALARM_SNAPSHOTS)
      alarm->say(_("No more snapshots will be saved unless you ask for one."));
  }
  g_cancellable_release_fd(alarm->cancellable);
  return NULL;
}

TlSpanAlarm *tl_span_alarm_start(const char *folder, const TlRunNotes *notes,
                                 void (*say)(const char *)) {
  const TlActivity *activity = notes->activity;
  if (!activity->snapshot_over)
    return NULL;
  g_autofree char *beside = g_path_get_dirname(notes->result);
  TlTime period = MIN(activity->keep_last ? activity->keep_last / 2 : TL_TIME_MAX,
                      activity->keep_size ? PERIOD_FOR_A_SIZE : 60 * TL_SECOND);
  TlSpanAlarm *alarm = g_new(TlSpanAlarm, 1);
  *alarm = (TlSpanAlarm){{.folder = g_strdup(folder)},
                         g_build_filename(beside, "slow-span.tautline", NULL),
                         activity->snapshot_over,
                         MAX(period, SHORTEST_PERIOD),
                         say,
                         .cancellable = g_cancellable_new()};
  alarm->thread = g_thread_new("span alarm", watch, alarm);
  return alarm;
}

void tl_span_alarm_stop(TlSpanAlarm *alarm) {
  g_cancellable_cancel(alarm->cancellable);
  g_thread_join(alarm->thread);
  g_object_unref(alarm->cancellable);
  g_free(alarm->run.folder);
  g_free(alarm->name);
  g_free(alarm);
}
