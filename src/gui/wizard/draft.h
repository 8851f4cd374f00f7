/* The activity that the wizard's pages edit together, and what its files reveal about it.
 *
 * Signals:
 *   changed()     the activity has
 *   inspected()   the inspection of the activity as it now is has come
 */
#pragma once

#include "gui/wizard/inspection.h"

#define TL_TYPE_DRAFT (tl_draft_get_type())
G_DECLARE_FINAL_TYPE(TlDraft, tl_draft, TL, DRAFT, GObject)

/* The lists of words that are typed as for a shell. */
typedef enum {
  TL_TYPED_ARGUMENTS,
  TL_TYPED_ENVIRONMENT,
  TL_N_TYPED,
} TlTyped;

/* Starts from a copy of activity. last_result, unless NULL, shows what it really loads. */
TlDraft *tl_draft_new(const TlActivity *activity, const char *last_result);

/* Whoever changes the activity calls tl_draft_changed(). */
TlActivity *tl_draft_get_activity(TlDraft *self);
void tl_draft_changed(TlDraft *self);

/* Text that cannot be split is kept, with its error, and leaves the activity without those words.
 */
void tl_draft_set_typed(TlDraft *self, TlTyped which, const char *text);
const char *tl_draft_get_typed(TlDraft *self, TlTyped which);
const GError *tl_draft_get_typed_error(TlDraft *self, TlTyped which);

/* Makes a saved wrapper script the application to launch, in place of the redirections in it. */
void tl_draft_use_script(TlDraft *self, const char *path);

/* NULL from each change until "inspected". */
const TlInspection *tl_draft_get_inspection(TlDraft *self);
