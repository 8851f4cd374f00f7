/* What only the recorder knows about a run. It is kept beside the spool, so that any later process
 * can make the same result. It holds no variable's value. */
#pragma once

#include "core/record/activity.h"

typedef enum {
  TL_ENDING_UNSEEN,     /* the recorder was gone by then */
  TL_ENDING_UNATTENDED, /* there never was a recorder */
  TL_ENDING_BY_ITSELF,
  TL_ENDING_SIGNAL,
  TL_ENDING_STOPPED,
  TL_ENDING_DURATION,
  TL_ENDING_LET_GO, /* the recording ended, and the target ran on */
} TlEnding;

typedef struct {
  TlActivity *activity; /* with its programs found already */
  char *command;
  char *result; /* absolute */
  int64_t recorded_at;
  int32_t exit_status; /* -1 if unknown */
  TlEnding ending;
  GPtrArray *warnings; /* GVariant "(us)": a TlSeverity and a text */
} TlRunNotes;

TlRunNotes *tl_run_notes_new(const TlActivity *activity, const char *result);
void tl_run_notes_free(TlRunNotes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlRunNotes, tl_run_notes_free)

void tl_run_notes_warn(TlRunNotes *notes, TlSeverity severity, const char *text);

/* If this fails, the notes that were saved before are still whole. */
bool tl_run_notes_save(const TlRunNotes *notes, const char *folder, GError **error);
TlRunNotes *tl_run_notes_load(const char *folder, GError **error);
