/* A row of a form: a title, an entry, perhaps a file chooser, and any mistake right beneath.
 *
 * Its value is bytes. Those that are not UTF-8 are shown replaced, and kept until the user edits.
 *
 * Properties: "title", "placeholder" and "chooses" (a GtkFileChooserAction; unset for no chooser).
 * Signals: "edited", by the user only, and "offer-taken".
 */
#pragma once

#include "core/record/activity-check.h"
#include "gui/wizard/draft.h"

#include <adwaita.h>

#define TL_TYPE_FIELD_ROW (tl_field_row_get_type())
G_DECLARE_FINAL_TYPE(TlFieldRow, tl_field_row, TL, FIELD_ROW, AdwPreferencesRow)

/* Never NULL. In a field with a chooser, ~ is the home folder and blanks typed around are dropped.
 */
const char *tl_field_row_get_value(TlFieldRow *self);
void tl_field_row_set_value(TlFieldRow *self, const char *value);

/* Shows a mistake, or none for NULL. offer, unless NULL, labels a button that mends it. */
void tl_field_row_set_mistake(TlFieldRow *self, const char *text, const char *offer);

/* Keeps the field and one of the strings of the draft's activity the same. */
void tl_field_row_bind(TlFieldRow *self, TlDraft *draft, char **text);
/* Shows what core finds wrong with that part of the activity. */
void tl_field_row_check(TlFieldRow *self, const TlActivity *activity, TlActivityField field);
