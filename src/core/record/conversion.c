/* Turns a finished spool and its notes into a result, for the recorder and for recovery alike. */
#include "config.h"

#include "core/record/conversion.h"

#include "core/analysis/analysis.h"
#include "core/import/import.h"
#include "core/record/job.h"
#include "core/record/module-choice.h"
#include "core/record/result-name.h"
#include "core/record/spool-trim.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

typedef struct {
  TlModuleChooser *chooser;
  const TlConversionWatcher *watcher;
} Conversion;

static void choose(TlModule *module, const char *program, void *data) {
  tl_module_chooser_choose(((Conversion *)data)->chooser, module, program);
}

static bool is_application(const char *program, void *data) {
  return tl_module_chooser_is_application(((Conversion *)data)->chooser, program);
}

static void report_progress(double fraction, void *data) {
  const TlConversionWatcher *watcher = ((Conversion *)data)->watcher;
  if (watcher->progress)
    watcher->progress(fraction, watcher->data);
}

static void diagnose_ending(TlRun *run, const TlRunNotes *notes) {
  switch (notes->ending) {
  case TL_ENDING_UNSEEN:
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("This run was recovered after its recorder had gone. It ends with its last "
                      "event, and its exit status is unknown."));
    break;
  case TL_ENDING_UNATTENDED:
    tl_run_diagnose(run, TL_SEVERITY_INFO,
                    _("Tautline did not launch this run. It ends with its last event, and its exit "
                      "status is unknown."));
    break;
  case TL_ENDING_SIGNAL:
    tl_run_diagnose(run, TL_SEVERITY_WARNING, _("The program was ended by signal %d (%s)."),
                    notes->exit_status - 128, g_strsignal(notes->exit_status - 128));
    break;
  case TL_ENDING_STOPPED:
    tl_run_diagnose(run, TL_SEVERITY_INFO, _("The run was stopped before its end."));
    break;
  case TL_ENDING_DURATION:
    tl_run_diagnose(run, TL_SEVERITY_INFO, _("The run was stopped when its duration was up."));
    break;
  case TL_ENDING_LET_GO:
    tl_run_diagnose(run, TL_SEVERITY_INFO, _("The recording ends here, while the program ran on."));
    break;
  case TL_ENDING_BY_ITSELF:
    break;
  }
}

static void apply_notes(TlRun *run, const TlRunNotes *notes) {
  run->command = tl_run_intern(run, notes->command);
  run->recorded_at = notes->recorded_at;
  run->exit_status = notes->exit_status;
  run->ranks = tl_job_size();
  run->complete = run->complete && notes->ending == TL_ENDING_BY_ITSELF;
  run->stopped = notes->ending != TL_ENDING_BY_ITSELF && notes->ending != TL_ENDING_UNATTENDED;
  if (notes->activity->analysis == TL_ANALYSIS_THREADS) {
    g_array_set_size(run->regions, 1);
    g_array_set_size(run->region_shares, 0);
    g_array_set_size(run->serial_stretches, 0);
  } else if (notes->activity->analysis != TL_ANALYSIS_AUTO && run->regions->len == 1) {
    tl_run_diagnose(run, TL_SEVERITY_WARNING,
                    _("The OpenMP analysis was asked for, but no parallel region ran. Check that "
                      "the program was built with -fopenmp."));
  }
  for (unsigned i = 0; i < notes->warnings->len; i++) {
    uint32_t severity = 0;
    const char *text = NULL;
    g_variant_get(notes->warnings->pdata[i], "(u&s)", &severity, &text);
    tl_run_diagnose(run, MIN(severity, TL_SEVERITY_ERROR), "%s", text);
  }
  diagnose_ending(run, notes);
}

static void find_unused_name(TlRunNotes *notes) {
  g_autofree char *unused = tl_result_name_near(notes->result);
  tl_activity_set_text(&notes->result, unused);
}

static bool finish(TlStoreWriter *writer, const TlRun *run, TlRunNotes *notes, GError **error) {
  g_autoptr(GError) failure = NULL;
  tl_store_writer_finish(writer, run, &failure);
  while (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
    g_clear_error(&failure);
    find_unused_name(notes);
    tl_store_writer_finish_as(writer, notes->result, &failure);
  }
  if (!failure)
    return true;
  g_propagate_error(error, g_steal_pointer(&failure));
  return false;
}

static TlStoreWriter *begin(TlRunNotes *notes, GError **error) {
  for (;;) {
    g_autoptr(GError) failure = NULL;
    find_unused_name(notes);
    TlStoreWriter *writer = tl_store_writer_new(notes->result, &failure);
    if (writer)
      return writer;
    if (!g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_EXISTS)) {
      g_propagate_error(error, g_steal_pointer(&failure));
      return NULL;
    }
  }
}

TlRun *tl_conversion_run(const char *spool, TlRunNotes *notes, const TlConversionWatcher *watcher,
                         GError **error) {
  g_autoptr(TlStoreWriter) writer = begin(notes, error);
  if (!writer)
    return NULL;
  g_autoptr(TlSettings) settings = tl_settings_load();
  g_autoptr(TlModuleChooser) chooser = tl_module_chooser_new(notes->activity, settings);
  TlImportOptions options = {
      .choose = choose,
      .is_application = is_application,
      .progress = report_progress,
      .data = &(Conversion){chooser, watcher},
      .embed_sources = notes->activity->embed_sources,
  };
  g_autoptr(TlRun) run = tl_run_new(tl_store_writer_shelf(writer));
  /* Keeping more than was asked for is better than losing the run. */
  tl_spool_trim(spool, (TlSpoolWindow){notes->activity->keep_last, notes->activity->keep_size},
                NULL);
  if (!tl_import_spool(spool, &options, run, watcher->cancellable, error))
    return NULL;
  apply_notes(run, notes);
  tl_module_chooser_diagnose(chooser, run);
  tl_analysis_complete(run);
  if (watcher->is_wanted && !watcher->is_wanted(run, watcher->data))
    return NULL;
  return finish(writer, run, notes, error) ? g_steal_pointer(&run) : NULL;
}
