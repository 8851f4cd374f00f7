/* A list of modules to tick, each with its symbol status and perhaps its level.
 *
 * Rows are added a few at a time between frames, so that hundreds never hold up the window.
 *
 * Signals, for the user's doing only; position is in the modules shown:
 *   interest-chosen(unsigned position, gboolean of_interest)
 *   level-chosen(unsigned position, int level)    a TlLevel or TL_LEVEL_DEFAULT
 */
#pragma once

#include "core/model/run.h"

#include <adwaita.h>

typedef struct {
  TlModule module;
  const char *note; /* shown in place of the symbol status, unless NULL */
} TlShownModule;

#define TL_TYPE_MODULE_LIST (tl_module_list_get_type())
G_DECLARE_FINAL_TYPE(TlModuleList, tl_module_list, TL, MODULE_LIST, AdwBin)

/* Copies modules (TlShownModule). Rows that stay at their position keep the focus. */
void tl_module_list_show(TlModuleList *self, const GArray *modules, bool with_levels);
