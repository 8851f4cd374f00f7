/* Turns a scene into a draw list, in time that grows with the pixels and not with the run. */
#pragma once

#include "gui/timeline/draw-list.h"

void tl_sketch(const TlScene *scene, const TlPalette *palette, TlDrawList *list);
