/* The readiness checks of a draft, each with its remedy. */
#pragma once

#include "gui/wizard/draft.h"

#include <adwaita.h>

#define TL_TYPE_CHECK_LIST (tl_check_list_get_type())
G_DECLARE_FINAL_TYPE(TlCheckList, tl_check_list, TL, CHECK_LIST, AdwPreferencesGroup)

/* Follows the draft. A quiet list hides when all is well, and leaves out what prevents the launch,
 * which the fields show. */
void tl_check_list_watch(TlCheckList *self, TlDraft *draft, bool quiet);
