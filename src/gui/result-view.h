/* One open result: its pages, under the banners that hold for all of them. */
#pragma once

#include "gui/view-state.h"

#include <adwaita.h>

#define TL_TYPE_RESULT_VIEW (tl_result_view_get_type())
G_DECLARE_FINAL_TYPE(TlResultView, tl_result_view, TL, RESULT_VIEW, GtkBox)

TlResultView *tl_result_view_new(TlRun *run, const char *path);
const char *tl_result_view_path(TlResultView *self);
/* The file's name without its ending, as valid UTF-8. */
const char *tl_result_view_name(TlResultView *self);
TlViewState *tl_result_view_state(TlResultView *self);
/* For a switcher. */
AdwViewStack *tl_result_view_stack(TlResultView *self);
/* Asks where to, and saves the page that is shown as PNG or SVG. */
void tl_result_view_save_picture(TlResultView *self);
