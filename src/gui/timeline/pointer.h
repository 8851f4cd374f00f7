/* What the mouse, the wheel, the touchpad and the touch screen do on the timeline. */
#pragma once

#include "gui/timeline/canvas.h"

void tl_pointer_attach(TlCanvas *canvas);
