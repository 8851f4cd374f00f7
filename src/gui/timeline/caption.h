/* Says in words what is hovered or selected, for the eye and for a screen reader. */
#pragma once

#include "gui/timeline/hit.h"

/* Plain text: a line that says what it is, then lines of detail. NULL if hit is of nothing. */
char *tl_caption_describe(const TlScene *scene, const TlHit *hit);
