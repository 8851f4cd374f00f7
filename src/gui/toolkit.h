/* Makes the toolkit ready for Tautline's widgets, in the application and in tests alike. */
#pragma once

/* Initialises libadwaita and GtkSourceView, and loads the style sheets and icons. */
void tl_toolkit_init(void);
