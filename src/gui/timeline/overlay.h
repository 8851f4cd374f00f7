/* What lies across the lanes: arrows, and the marks on what is selected or hovered. */
#pragma once

#include "gui/timeline/draw-list.h"

/* Thins out and places the arrows that the strips proposed, leaving in list those that it draws. */
void tl_overlay_draw(const TlScene *scene, TlDrawList *list);
