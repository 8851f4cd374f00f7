/* Records an activity from its checks to its result. */
#include "config.h"

#include "core/record/recorder.h"

#include "core/record/activity-check.h"
#include "core/record/conversion.h"
#include "core/record/job.h"
#include "core/record/launch.h"
#include "core/record/live-run.h"
#include "core/record/module-choice.h"
#include "core/record/process-tree.h"
#include "core/record/processors.h"
#include "core/record/readiness.h"
#include "core/record/result-name.h"
#include "core/record/scratch.h"
#include "core/record/span-alarm.h"
#include "core/record/watch.h"
#include "core/store/store.h"

#include <glib/gi18n.h>
#include <sys/prctl.h>
#include <unistd.h>

#define UNATTENDED_SIZE (UINT64_C(1) << 30)
#define SLOW_IMPORT_US (2 * G_USEC_PER_SEC)

typedef struct {
  const TlRecorder *recorder;
  TlSignals signals;
  TlRunNotes *notes;
  TlScratch *scratch;
  TlArena *arena;
  TlCpuSampling sampling;
  char **variables;
  TlRecordingProgress progress;
  GCancellable *cancellable;
  int64_t slow_at; /* when to say that the import takes time; 0 once it is said */
} Job;

static void clear_job(Job *job) {
  g_clear_pointer(&job->notes, tl_run_notes_free);
  g_clear_pointer(&job->arena, tl_arena_free);
  g_clear_pointer(&job->scratch, tl_scratch_free);
  g_clear_object(&job->cancellable);
  g_strfreev(job->variables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static char *choose_result(const TlRecorder *recorder, GError **error) {
  const TlActivity *activity = recorder->activity;
  g_autofree char *here = g_get_current_dir();
  g_autofree char *title = tl_activity_title(activity);
  g_autofree char *name = tl_job_result_name(recorder->result ? recorder->result : title);
  g_autofree char *path = !recorder->result          ? tl_result_name_unused(here, name)
                          : g_path_is_absolute(name) ? g_strdup(name)
                                                     : g_build_filename(here, name, NULL);
  g_autoptr(GError) failure = NULL;
  /* Runs that start together choose the same name, and settle it when they finish. */
  if (!tl_store_check_new(recorder->result ? name : path, &failure) &&
      (recorder->result || !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_EXISTS))) {
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
  }
  if (tl_activity_check_same_file(activity, path, activity->output) ||
      tl_activity_check_same_file(activity, path, activity->errors)) {
    tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                   _("“%s” cannot be both the result and the program’s output."), path);
    return NULL;
  }
  return g_steal_pointer(&path);
}

static bool check_readiness(Job *job, GError **error) {
  g_autoptr(GPtrArray) checks = tl_activity_check_readiness(job->recorder->activity);
  for (unsigned i = 0; i < checks->len; i++) {
    const TlCheck *check = checks->pdata[i];
    if (check->prevents_launch)
      return tl_launch_fail(error, (TlLaunchError)check->exit_status, "%s %s", check->text,
                            check->remedy);
  }
  for (unsigned i = 0; i < checks->len; i++) {
    const TlCheck *check = checks->pdata[i];
    g_autofree char *text = g_strjoin(" ", check->text, check->remedy, NULL);
    job->recorder->say(text);
    if (!tl_check_is_about_symbols(check))
      tl_run_notes_warn(job->notes, check->severity, text);
  }
  return true;
}

static bool make_notes(Job *job, GError **error) {
  g_autofree char *result = choose_result(job->recorder, error);
  if (result)
    job->notes = tl_run_notes_new(job->recorder->activity, result);
  return result != NULL;
}

static void choose_sampling(Job *job) {
  if (job->recorder->activity->no_samples)
    return;
  job->sampling = tl_cpu_sampling_choose(job->recorder->activity->sample_period);
  g_autofree char *period = tl_time_format(job->sampling.period);
  g_autofree char *text = g_strdup_printf(
      _("This system does not allow perf_event_open, so running code was sampled only every %s, "
        "and not in static programs. Setting kernel.perf_event_paranoid to 2 allows it."),
      period);
  if (job->sampling.by_ticks)
    tl_run_notes_warn(job->notes, TL_SEVERITY_INFO, text);
  else if (!job->sampling.period)
    tl_run_notes_warn(job->notes, TL_SEVERITY_INFO,
                      _("This system does not allow perf_event_open, so CPU time is known for each "
                        "thread but not for each function. Setting kernel.perf_event_paranoid to 2 "
                        "allows it."));
}

static bool make_arena(Job *job, bool attended, GError **error) {
  const TlActivity *activity = job->recorder->activity;
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_autoptr(TlModuleChooser) chooser = tl_module_chooser_new(activity, settings);
  TlArenaOptions options = {
      .level = tl_module_chooser_highest_level(chooser),
      .paused = attended && (activity->start_paused || activity->delay > 0),
      .cpus = tl_processors_in_affinity(),
      .cpu_quota = tl_processors_in_quota("/"),
      .window = {activity->keep_last, activity->keep_size},
  };
  if (attended)
    choose_sampling(job);
  options.tick_period = job->sampling.by_ticks ? job->sampling.period : 0;
  if (attended) /* The other half of the disk is for the result, and for the target's own files. */
    options.spool_limit =
        activity->size_limit ? activity->size_limit : tl_scratch_room(job->scratch) / 2;
  else
    options.arena_bytes = activity->size_limit ? activity->size_limit : UNATTENDED_SIZE;
  job->progress.paused = options.paused;
  job->progress.cpus = options.cpu_quota ? MIN(options.cpus, options.cpu_quota) : options.cpus;
  job->arena = tl_arena_create(job->scratch->arena, job->scratch->spool, &options, error);
  return job->arena != NULL;
}

static bool make_scratch(Job *job, bool attended, GError **error) {
  job->scratch = tl_scratch_new(attended, error);
  if (!job->scratch)
    return false;
  job->variables = tl_launch_variables(job->recorder->activity, job->scratch->arena, error);
  if (job->variables && make_arena(job, attended, error) &&
      tl_run_notes_save(job->notes, job->scratch->folder, error))
    return true;
  tl_scratch_remove(job->scratch);
  return false;
}

static bool launch_and_watch(Job *job, GError **error) {
  const TlRecorder *recorder = job->recorder;
  if (job->progress.paused && recorder->activity->delay == 0 && !recorder->control) {
    g_autofree char *line =
        g_strdup_printf(_("Recording is paused. Resume it with “kill -USR2 %d”."), getpid());
    recorder->say(line);
  }
  g_autoptr(GArray) strangers = tl_process_tree_list(NULL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  tl_arena_start(job->arena);
  pid_t target = tl_launch(recorder->activity, job->variables, &job->signals, error);
  if (target == 0) {
    tl_scratch_remove(job->scratch);
    return false;
  }
  tl_arena_set_target(job->arena, target);
  g_auto(TlLiveMark) mark = tl_live_run_announce(job->scratch);
  TlSpanAlarm *alarm = tl_span_alarm_start(job->scratch->folder, job->notes, recorder->say);
  tl_watch_run(&(TlWatch){job->arena, target, strangers, &job->signals, recorder->control,
                          recorder->say, &job->progress, job->notes, job->sampling});
  tl_arena_finish(job->arena);
  g_clear_pointer(&alarm, tl_span_alarm_stop);
  g_clear_pointer(&job->arena, tl_arena_free);
  tl_scratch_remove_arena(job->scratch);
  tl_run_notes_save(job->notes, job->scratch->folder, NULL);
  return true;
}

/* Only an import that has said it takes time can be interrupted: a Ctrl+C before that was meant for
 * the target. */
static void follow_import(double fraction, void *data) {
  Job *job = data;
  job->progress.imported = fraction;
  tl_control_send_progress(job->recorder->control, &job->progress);
  for (TlSignal signal; (signal = tl_signals_next(&job->signals)).number != 0;)
    if (signal.number == SIGINT && job->slow_at == 0)
      g_cancellable_cancel(job->cancellable);
  if (job->slow_at != 0 && g_get_monotonic_time() > job->slow_at && !job->recorder->control) {
    job->slow_at = 0;
    job->recorder->say(_("Working out the result. Ctrl+C leaves that for “tautline recover”."));
  }
}

TlRun *tl_recorder_run(const TlRecorder *recorder, char **result, GError **error) {
  g_auto(Job) job = {
      .recorder = recorder, .progress.exit_status = -1, .cancellable = g_cancellable_new()};
  if (!tl_activity_check(recorder->activity, error) || !make_notes(&job, error) ||
      !check_readiness(&job, error) || !tl_signals_take(&job.signals, error) ||
      !make_scratch(&job, true, error) || !launch_and_watch(&job, error))
    return NULL;

  if (job.progress.phase != TL_PHASE_STOPPING)
    job.progress.exit_status = job.notes->exit_status;
  job.progress.phase = TL_PHASE_IMPORTING;
  job.slow_at = g_get_monotonic_time() + SLOW_IMPORT_US;
  follow_import(0, &job);
  g_autoptr(GError) failure = NULL;
  TlRun *run =
      tl_conversion_run(job.scratch->spool, job.notes,
                        &(TlConversionWatcher){follow_import, &job, job.cancellable}, &failure);
  if (!run) {
    /* Translators: the first part is a sentence that says why there is no result. */
    tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED,
                   _("%s The run is kept: “tautline recover -o FILE” makes its result."),
                   g_cancellable_is_cancelled(job.cancellable) ? _("Interrupted.")
                                                               : failure->message);
    return NULL;
  }
  tl_scratch_remove(job.scratch);
  *result = g_strdup(job.notes->result);
  return run;
}

char **tl_recorder_prepare_unattended(const TlRecorder *recorder, char **folder, GError **error) {
  g_auto(Job) job = {.recorder = recorder};
  if (!make_notes(&job, error))
    return NULL;
  job.notes->ending = TL_ENDING_UNATTENDED;
  if (!make_scratch(&job, false, error))
    return NULL;
  tl_arena_start(job.arena);
  *folder = g_strdup(job.scratch->folder);
  return g_steal_pointer(&job.variables);
}
