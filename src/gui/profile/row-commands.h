/* What can be done with the Profile's selected row: the "row." actions, their keys and the menu. */
#pragma once

#include "gui/profile/row-table.h"
#include "gui/view-state.h"

/* They last as long as the table. */
void tl_row_commands_attach(TlRowTable *table, TlViewState *state);
