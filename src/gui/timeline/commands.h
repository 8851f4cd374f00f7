/* The timeline's named actions, which its keys, menus, buttons and tests all go through. */
#pragma once

#include "gui/timeline/canvas.h"

/* Gives page the action group "timeline", and canvas its keys and its context menu. */
void tl_commands_attach(GtkWidget *page, TlCanvas *canvas, GMenuModel *context_menu);
