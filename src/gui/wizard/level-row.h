/* Chooses an instrumentation level for a kind of module, and says what the choice means. */
#pragma once

#include <adwaita.h>

/* Its "selected" property is a TlLevel. With "own-code" set, the lowest level brings a warning. */
#define TL_TYPE_LEVEL_ROW (tl_level_row_get_type())
G_DECLARE_FINAL_TYPE(TlLevelRow, tl_level_row, TL, LEVEL_ROW, AdwComboRow)

/* The warning for the user's own code at the lowest level. */
const char *tl_level_row_warning(void);
