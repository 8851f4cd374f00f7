/* The process: its windows, its keys, and the commands that belong to no one window. */
#pragma once

#include <adwaita.h>

/* Each process stands alone, so that `tautline view` stays in the foreground, and a program that it
 * launches gets that shell's environment. */
AdwApplication *tl_application_new(void);
