/* What only the recorder knows about a run, as a serialised GVariant. */
#include "config.h"

#include "core/record/run-notes.h"

#include "core/record/activity-check.h"
#include "core/record/activity-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <stdio.h>

#define NOTES "notes"
#define NOTES_TYPE "(ayayayxiua(us))"

static GPtrArray *new_warnings(void) {
  return g_ptr_array_new_with_free_func((GDestroyNotify)g_variant_unref);
}

/* Finding it later would take the PATH of the launch, which is not kept. */
static void pin(const TlActivity *activity, const char *program, char **field) {
  g_autofree char *found = tl_activity_find(activity, program);
  if (found)
    tl_activity_set_text(field, found);
}

TlRunNotes *tl_run_notes_new(const TlActivity *activity, const char *result) {
  TlActivity *kept = tl_activity_copy(activity);
  g_auto(GStrv) launcher = tl_activity_launcher_words(activity);
  pin(activity, activity->program, &kept->program);
  if (launcher)
    pin(activity, launcher[0], &kept->launcher);
  g_strfreev(kept->environment);
  g_strfreev(kept->arguments);
  kept->environment = g_new0(char *, 1);
  kept->arguments = g_new0(char *, 1);

  TlRunNotes *notes = g_new(TlRunNotes, 1);
  *notes = (TlRunNotes){
      .activity = kept,
      .command = tl_activity_command(activity),
      .result = g_strdup(result),
      .recorded_at = g_get_real_time() / G_USEC_PER_SEC,
      .exit_status = -1,
      .warnings = new_warnings(),
  };
  return notes;
}

void tl_run_notes_free(TlRunNotes *notes) {
  g_clear_pointer(&notes->activity, tl_activity_free);
  g_free(notes->command);
  g_free(notes->result);
  g_ptr_array_unref(notes->warnings);
  g_free(notes);
}

void tl_run_notes_warn(TlRunNotes *notes, TlSeverity severity, const char *text) {
  g_ptr_array_add(notes->warnings, g_variant_ref_sink(g_variant_new("(us)", severity, text)));
}

bool tl_run_notes_save(const TlRunNotes *notes, const char *folder, GError **error) {
  g_autofree char *activity = tl_activity_file_print(notes->activity, "/");
  GVariant *warnings = g_variant_new_array(
      G_VARIANT_TYPE("(us)"), (GVariant *const *)notes->warnings->pdata, notes->warnings->len);
  g_autoptr(GVariant) all =
      g_variant_new("(^ay^ay^ayxiu@a(us))", activity, notes->command, notes->result,
                    notes->recorded_at, notes->exit_status, notes->ending, warnings);
  g_autofree char *path = g_build_filename(folder, NOTES, NULL);
  g_autofree char *partial = g_strconcat(path, ".new", NULL);
  /* GLib's own atomic replacement waits for the disk, which a short run would feel. */
  if (!g_file_set_contents_full(partial, g_variant_get_data(all), (gssize)g_variant_get_size(all),
                                G_FILE_SET_CONTENTS_NONE, 0600, error))
    return false;
  return rename(partial, path) == 0 ||
         tl_launch_fail(error, TL_LAUNCH_ERROR_FAILED, _("Cannot write “%s”: %s."), path,
                        g_strerror(errno));
}

TlRunNotes *tl_run_notes_load(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, NOTES, NULL);
  char *data = NULL;
  size_t size = 0;
  if (!g_file_get_contents(path, &data, &size, error))
    return NULL;
  g_autoptr(GVariant) all =
      g_variant_new_from_data(G_VARIANT_TYPE(NOTES_TYPE), data, size, false, g_free, data);
  g_autoptr(TlRunNotes) notes = g_new0(TlRunNotes, 1);
  g_autofree char *activity = NULL;
  g_autoptr(GVariantIter) warnings = NULL;
  g_variant_get(all, "(^ay^ay^ayxiua(us))", &activity, &notes->command, &notes->result,
                &notes->recorded_at, &notes->exit_status, &notes->ending, &warnings);
  notes->warnings = new_warnings();
  for (GVariant *warning; (warning = g_variant_iter_next_value(warnings));)
    g_ptr_array_add(notes->warnings, warning);
  notes->activity = tl_activity_file_parse(activity, strlen(activity), "/", error);
  return notes->activity ? g_steal_pointer(&notes) : NULL;
}
