/* The one place that knows how this libadwaita asks a question or passes a remark. */
#pragma once

#include <adwaita.h>

typedef struct {
  const char *label; /* with a mnemonic */
  AdwResponseAppearance appearance;
} TlAlertChoice;

typedef struct {
  const char *heading;
  const char *body; /* plain text, like the heading */
  GtkWidget *extra; /* optional, under the body */
  /* The first is also what Esc chooses, and a suggested one what Enter does. None: "Close". */
  TlAlertChoice choices[3];
} TlAlert;

typedef void (*TlAlertAnswered)(GtkWidget *asker, unsigned choice, void *data);

/* Calls answered, unless it is NULL, exactly once. asker is kept alive until then. */
void tl_alert_show(GtkWidget *asker, const TlAlert *alert, TlAlertAnswered answered, void *data);
/* Shows plain text for a moment, in the nearest AdwToastOverlay around widget. */
void tl_alert_toast(GtkWidget *widget, const char *text);
