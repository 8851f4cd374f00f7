/* Reads the changes that a user types. Errors are G_OPTION_ERRORs that say what there is instead.
 */
#pragma once

#include "core/analysis/replay/change.h"

/* text is NAME, or NAME=AMOUNT for a kind that has one. Adds a change for each object that goes by
 * that name or line. The changes borrow strings from run. */
bool tl_change_text_parse(TlRun *run, TlChangeKind kind, const char *text, GArray *changes,
                          GError **error);
/* Whether a frame is at FILE:LINE, where FILE is the end of its path. */
bool tl_change_text_is_at(const TlFrame *frame, const char *place);
