/* Parallel regions, and the program's own tasks and frames, on the timeline. */
#pragma once

#include "gui/timeline/draw-list.h"

/* Shades the time that each thread on screen spends in them, behind its lane. */
void tl_bands_draw(const TlScene *scene, TlDrawList *list, TlLaneId lane, TlBand band);
