/* The questions that come before a launch. */
#pragma once

#include "core/record/activity.h"

#include <gtk/gtk.h>

typedef enum {
  TL_CONSENT_TRUST = 1 << 0,   /* shows the command of an activity that came from elsewhere */
  TL_CONSENT_REPLACE = 1 << 1, /* names the files, if any, that the redirections would replace */
} TlConsent;

/* path is what was passed on, and may be NULL. */
typedef void (*TlConsented)(GtkWidget *asker, const TlActivity *activity, const char *path,
                            void *owner);

/* Asks each question in turn. Calls consented, perhaps at once, unless the user declines one. The
 * activity and path are copied, and the object owner is kept alive meanwhile. */
void tl_consent_ask(GtkWidget *asker, TlConsent questions, const TlActivity *activity,
                    const char *path, TlConsented consented, void *owner);
