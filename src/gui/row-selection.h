/* Where a row of a profile leads, on whichever page it is shown. */
#pragma once

#include "gui/view-state.h"

/* Makes the row the state's selection, and returns that. */
const TlSelection *tl_row_select(TlViewState *state, const TlProfile *profile,
                                 const TlProfileRow *row);

/* Shows the Profile with the row's filters added to its profile's, and grouped anew. */
void tl_row_drill_down(TlViewState *state, const TlProfile *profile, const TlProfileRow *row,
                       TlGrouping primary);

/* Shows the row's longest wait in the timeline, if it has one. */
void tl_row_show_longest_wait(TlViewState *state, const TlProfileRow *row);
