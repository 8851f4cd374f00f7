/* Hands each event to the part that it concerns, and keeps track of what was not observed. */
#include "config.h"

#include "core/import/importer.h"
#include "core/import/prefetch.h"
#include "core/import/read-ahead.h"

#include <glib/gi18n.h>

static void importer_free(TlImporter *importer) {
  g_clear_pointer(&importer->teams, tl_import_teams_free);
  g_ptr_array_unref(importer->threads);
  for (size_t i = 0; i < importer->processes->len; i++)
    g_clear_pointer(&((TlLiveProcess *)importer->processes->pdata[i])->seen, tl_import_image_free);
  g_ptr_array_unref(importer->processes);
  g_array_unref(importer->stack_types);
  GHashTable *tables[] = {
      importer->pids,          importer->thread_numbers, importer->image_numbers,
      importer->modules,       importer->raw_stacks,     importer->stack_contents,
      importer->called_frames, importer->shared_files,   importer->site_objects,
      importer->file_objects,  importer->labels,         importer->tids};
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    g_hash_table_unref(tables[i]);
  g_array_unref(importer->stack_numbers);
  g_clear_pointer(&importer->object_places, g_array_unref);
  g_free(importer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlImporter, importer_free)

static TlImporter *importer_new(TlRun *run, const TlImportOptions *options, TlSpoolReader *reader,
                                TlSymbols *symbols) {
  GDestroyNotify unref_bytes = (GDestroyNotify)g_bytes_unref;
  TlImporter *importer = g_new0(TlImporter, 1);
  importer->run = run;
  importer->options = options;
  importer->reader = reader;
  importer->facts = tl_spool_reader_facts(reader);
  importer->costs = tl_costs_on(importer->facts->begin.pace);
  importer->symbols = symbols;
  importer->paused = importer->facts->begin.paused || importer->facts->begin.threads_only;
  importer->processes = g_ptr_array_new_with_free_func(g_free);
  importer->pids = g_hash_table_new(NULL, NULL);
  importer->threads = g_ptr_array_new_with_free_func(tl_import_thread_free);
  importer->thread_numbers = g_hash_table_new(NULL, NULL);
  importer->image_numbers = g_hash_table_new_full(NULL, NULL, NULL, tl_import_image_free);
  importer->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  importer->raw_stacks = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  importer->stack_numbers = g_array_set_size(g_array_new(false, true, sizeof(TlStackId)), 1);
  importer->stack_contents = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, unref_bytes, NULL);
  importer->called_frames = g_hash_table_new(NULL, NULL);
  importer->site_objects = g_hash_table_new(NULL, NULL);
  importer->file_objects = g_hash_table_new(NULL, NULL);
  importer->labels = g_hash_table_new(NULL, NULL);
  importer->tids = g_hash_table_new(NULL, NULL);
  importer->stack_types = g_array_new(false, true, sizeof(uint8_t));
  importer->shared_files = g_hash_table_new_full(g_bytes_hash, g_bytes_equal, unref_bytes,
                                                 (GDestroyNotify)g_hash_table_unref);
  return importer;
}

/* A thread that is in a recorded wait stays in sight until that ends. */
static void pause_thread(TlImporter *importer, TlLiveThread *thread) {
  if (thread->id && !thread->ended) {
    tl_import_end_sampled_wait(importer, thread);
    tl_import_leave_teams(importer, thread);
  }
  if (thread->started && !thread->ended && !thread->wait.start && thread->unseen_since < 0) {
    tl_import_lose_sight(thread, importer->now);
    thread->unseen_for_pause = true;
  }
}

/* After a pause, a thread's first event shows that it has been running since, or else waiting. */
static void notice(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  if (G_UNLIKELY(thread->sampled.start) && event->time)
    tl_import_end_sampled_wait(importer, thread);
  if (G_UNLIKELY(thread->unseen_for_pause) && !importer->paused)
    tl_import_regain_sight(importer, thread, importer->resumed);
  else if (G_UNLIKELY(thread->unseen_since >= 0) && !thread->unseen_for_pause &&
           event->type == TL_RAW_WAIT)
    tl_import_regain_sight(importer, thread, importer->now);
  else if (G_UNLIKELY(event->flags & TL_RAW_LATE))
    thread->written = MAX(thread->written, thread->last_event);

  bool leads_to_wait = event->type == TL_RAW_WAIT || event->type == TL_RAW_HOLDING ||
                       event->type == TL_RAW_CPU_TIME || event->flags & TL_RAW_IMPLIED;
  if (!leads_to_wait)
    thread->retry.object = NULL;
  if (thread->wait.start && !thread->wait.stirred && event->time && event->type != TL_RAW_WAIT_END)
    thread->wait.stirred = importer->now;
  TlTime since = MAX(thread->last_event, thread->written);
  if (importer->now - since > thread->silence.end - thread->silence.start)
    thread->silence = (TlRange){since, importer->now};
  thread->last_event = importer->now;
}

static void lose_events(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlTime since = MAX(thread->written, thread->last_event);
  if (thread->wait.start) {
    since = thread->wait.stirred = thread->wait.start;
    tl_import_abandon_wait(importer, thread, TL_OUTCOME_INTERRUPTED);
  }
  thread->suspended = (TlRawEvent){0};
  tl_import_lose_sight(thread, since);
  if (event->time)
    tl_import_regain_sight(importer, thread, importer->now);
}

static void follow_thread(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  const TlRawEvent *raw = &event->raw;
  notice(importer, thread, raw);
  thread->cost += tl_costs_of(&importer->costs, raw);
  if (thread->member && raw->type >= TL_RAW_WAIT && raw->type <= TL_RAW_RELEASE)
    tl_import_team_lock(importer, thread, raw);
  switch (raw->type) {
  case TL_RAW_BLOCKED:
    tl_import_blocked(importer, thread, event);
    break;
  case TL_RAW_MESSAGE:
    tl_import_message(importer, thread, raw);
    break;
  case TL_RAW_FORK:
  case TL_RAW_ENTER:
  case TL_RAW_ARRIVE:
  case TL_RAW_DEPART:
  case TL_RAW_JOIN:
  case TL_RAW_TASK_MADE:
  case TL_RAW_TASK_BEGIN:
  case TL_RAW_TASK_END:
    tl_import_team_event(importer, thread, raw);
    break;
  case TL_RAW_PATH:
  case TL_RAW_LABEL:
  case TL_RAW_SPAN_BEGIN:
  case TL_RAW_SPAN_END:
    tl_import_annotation(importer, thread, event);
    break;
  case TL_RAW_WAIT:
    tl_import_begin_wait(importer, thread, raw);
    break;
  case TL_RAW_WAIT_END:
    tl_import_end_wait(importer, thread, raw);
    break;
  case TL_RAW_RELEASE:
    tl_import_release(importer, thread, raw);
    break;
  case TL_RAW_WOKE:
    tl_import_woke(importer, thread, raw);
    break;
  case TL_RAW_SIGNAL:
    tl_import_signal(importer, thread, raw);
    break;
  case TL_RAW_TAKE:
    tl_import_take(importer, thread, raw);
    break;
  case TL_RAW_HOLDING:
    tl_import_holding(importer, thread, raw);
    break;
  case TL_RAW_INIT:
    tl_import_init_object(importer, thread->image, raw,
                          tl_import_thread_stack(importer, thread, raw->stack));
    break;
  case TL_RAW_DESTROY:
    tl_import_destroy_object(importer, thread->image, raw,
                             tl_import_thread_stack(importer, thread, raw->stack));
    break;
  case TL_RAW_CPU_TIME:
    tl_import_read_cpu_time(importer, thread, raw);
    if (raw->value && raw->value < TL_TIME_MAX)
      tl_import_write_mark(importer, thread,
                           &(TlMark){.kind = TL_MARK_CPU_TIME, .value = (int64_t)raw->value});
    break;
  case TL_RAW_UNLOAD:
    tl_import_unload(importer, thread->image, raw);
    break;
  case TL_RAW_MAPPING:
    tl_import_mapping(importer, thread->image, event);
    break;
  case TL_RAW_THREAD_END:
  case TL_RAW_CREATE:
  case TL_RAW_CREATED:
  case TL_RAW_CLOSE:
  case TL_RAW_NAME:
  case TL_RAW_AFFINITY:
  case TL_RAW_EXIT:
    tl_import_thread_event(importer, thread, event);
    break;
  case TL_RAW_IMAGE:
  case TL_RAW_SPAWN:
  case TL_RAW_SPAWNED:
  case TL_RAW_EXEC:
  case TL_RAW_REAPED:
  case TL_RAW_GIVE_UP:
    tl_import_process_event(importer, thread, event);
    break;
  default:
    break;
  }
}

static void follow_stream(TlImporter *importer, const TlSpoolEvent *event) {
  TlLiveThread *thread = *event->stream_data;
  if (event->raw.type == TL_RAW_STACK)
    tl_import_define_stack(importer, event);
  else if (event->raw.type >= TL_RAW_SEEN_MODULE && event->raw.type <= TL_RAW_SEEN_IDLE)
    tl_import_sample(importer, event);
  else if (event->raw.type == TL_RAW_THREAD_START)
    *event->stream_data = thread = tl_import_start_thread(importer, thread, event);
  else if (thread && event->raw.type == TL_RAW_MODULE)
    tl_import_module(importer, thread->image, event);
  else if (thread && !thread->ended && event->raw.type == TL_RAW_LOST)
    lose_events(importer, thread, &event->raw);
  else if (thread && !thread->ended)
    follow_thread(importer, thread, event);

  if (G_UNLIKELY(importer->paused) && thread)
    pause_thread(importer, thread);
}

static void diagnose_cut(TlImporter *importer, int cause) {
  g_autofree char *time = tl_time_format(importer->now);
  if (cause)
    tl_run_diagnose(importer->run, TL_SEVERITY_ERROR,
                    _("Recording stopped after %s, while the program ran on: %s. Make room on the "
                      "disk, or record a shorter part of the run."),
                    time, g_strerror(cause));
  else
    tl_run_diagnose(importer->run, TL_SEVERITY_WARNING,
                    _("Recording stopped at its size limit after %s, while the program ran on. "
                      "Raise the limit, or record a shorter part of the run."),
                    time);
}

static void follow_note(TlImporter *importer, const TlRawEvent *note) {
  switch (note->type) {
  case TL_RAW_REAPED:
    tl_import_reaped_by_recorder(importer, (int32_t)note->value);
    break;
  case TL_RAW_PAUSE:
    importer->paused = importer->was_paused = true;
    for (size_t i = 0; i < importer->threads->len; i++)
      pause_thread(importer, importer->threads->pdata[i]);
    break;
  case TL_RAW_RESUME:
    importer->paused = false;
    importer->resumed = importer->now;
    break;
  case TL_RAW_CUT:
    if (note->value != TL_RAW_CUT_ON_PURPOSE)
      diagnose_cut(importer, (int)note->value);
    importer->cut = true;
    break;
  default:
    break;
  }
}

static void diagnose_losses(TlImporter *importer) {
  TlRun *run = importer->run;
  const TlSpoolFacts *facts = importer->facts;
  run->lost_events = MIN(facts->lost, INT64_MAX / 2) + facts->damaged;
  if (facts->lost)
    tl_run_diagnose(
        run, TL_SEVERITY_WARNING,
        _("%llu events were dropped, because they came faster than they could be saved, "
          "or from a signal handler that interrupted the collector. Such stretches show "
          "as unknown, and some waits lack their waker."),
        (unsigned long long)facts->lost);
  if (facts->unrecorded_threads)
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("%llu threads are missing, because the scratch space was full when they "
                      "started. Make room in /dev/shm."),
                    (unsigned long long)facts->unrecorded_threads);
  if (facts->damaged)
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("Parts of the recording were damaged and show as unknown. The program may "
                      "write to memory that is not its own."));
  if (!facts->has_end && !importer->cut)
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("The end of the recording is missing. The result shows the run until then."));
  if (importer->processes_given_up)
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("A process forbade itself the clock or all system calls (strict seccomp), so "
                      "its time is unknown from then on."));
  if (importer->saw_sampled_waits)
    tl_run_diagnose(
        run, TL_SEVERITY_INFO,
        _("Some waits passed no wrapper, as happens within libc, in Go, and in modules loaded with "
          "RTLD_DEEPBIND. They were sampled every few milliseconds, and have no wakers."));
  if (facts->begin.threads_only)
    tl_run_diagnose(
        run, TL_SEVERITY_INFO,
        _("Every module was at the level Module Imports, so no waits were recorded. Use "
          "API Imports to see them."));
  else if (facts->begin.paused || importer->was_paused)
    tl_run_diagnose(run, TL_SEVERITY_INFO,
                    _("Recording was paused for part of the run, which shows as unknown."));
  if (facts->is_window)
    tl_run_diagnose(
        run, TL_SEVERITY_INFO,
        _("Only the last part of the run was kept, and times count from the start of that."));
  run->complete = facts->has_end && !facts->is_window && !run->lost_events &&
                  !facts->unrecorded_threads && !importer->cut;
}

static void follow_batch(TlImporter *importer, const TlSpoolBatch *batch) {
  bool is_crowded = importer->threads->len > 256;
  for (const TlSpoolEvent *event = batch->events, *end = event + batch->count; event < end;
       event++) {
    importer->now = event->time;
    if (is_crowded && end - event > TL_PREFETCH_AHEAD)
      tl_prefetch_for(importer, event);
    /* A program may pause and resume its own recording. */
    if (G_LIKELY(event->stream_data) && event->raw.type != TL_RAW_PAUSE &&
        event->raw.type != TL_RAW_RESUME)
      follow_stream(importer, event);
    else
      follow_note(importer, &event->raw);
  }
}

static bool follow_all(TlImporter *importer, GCancellable *cancellable, GError **error) {
  enum {
    BATCHES_BETWEEN_REPORTS = 8
  };
  const TlImportOptions *options = importer->options;
  g_autoptr(TlReadAhead) ahead = tl_read_ahead_new(importer->reader);
  const TlSpoolBatch *batch;
  for (unsigned count = 1; (batch = tl_read_ahead_next(ahead)); count++) {
    follow_batch(importer, batch);
    if (count % BATCHES_BETWEEN_REPORTS)
      continue;
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return false;
    if (options->progress)
      options->progress(batch->fraction, options->data);
  }
  return true;
}

bool tl_import_spool(const char *spool, const TlImportOptions *options, TlRun *run,
                     GCancellable *cancellable, GError **error) {
  g_autoptr(TlSpoolReader) reader = tl_spool_reader_open(spool, error);
  if (!reader)
    return false;
  TlSymbolSearch search = {.download = true,
                           .progress = options->downloading,
                           .data = options->data,
                           .cancellable = cancellable};
  g_autoptr(TlSymbols) symbols = tl_symbols_new_searching(run, &search);
  g_autoptr(TlImporter) importer = importer_new(run, options, reader, symbols);
  tl_import_launch(importer);

  if (!follow_all(importer, cancellable, error))
    return false;

  importer->now++;
  tl_import_finish_processes(importer);
  tl_import_finish_teams(importer);
  tl_import_finish_processors(importer);
  tl_import_finish_objects(importer);
  tl_symbols_finish(symbols, options->embed_sources);
  tl_run_choose_user_frames(run);
  run->recorder_time = importer->facts->is_window ? 0 : importer->facts->recorder_time;
  diagnose_losses(importer);
  return true;
}
