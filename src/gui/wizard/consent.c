/* Asks before running a stranger's command, and before replacing the user's files. */
#include "config.h"

#include "gui/wizard/consent.h"

#include "core/record/activity-check.h"
#include "core/record/activity-options.h"
#include "core/record/shell-words.h"
#include "gui/alert.h"

#include <glib/gi18n.h>

typedef struct {
  TlConsent questions; /* those still to ask */
  TlActivity *activity;
  char *path;
  TlConsented consented;
  GObject *owner;
} Asking;

static void on_answered(GtkWidget *asker, unsigned choice, void *data);

/* Scrolls rather than shortens: what is hidden at the end of a command matters as much. */
static GtkWidget *quotation_new(const char *text) {
  g_autofree char *shown = g_utf8_make_valid(text, -1);
  GtkWidget *label =
      g_object_new(GTK_TYPE_LABEL, "label", shown, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                   "xalign", 0.0, "css-classes", (const char *[]){"command-text", NULL}, NULL);
  return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", label, "hscrollbar-policy",
                      GTK_POLICY_NEVER, "overlay-scrolling", FALSE, "propagate-natural-height",
                      TRUE, "max-content-height", 220, "width-request", 440, "css-classes",
                      (const char *[]){"card", NULL}, NULL);
}

static void ask_trust(GtkWidget *asker, Asking *asking) {
  g_autofree char *command = tl_activity_options_command_line(asking->activity);
  g_autofree char *shown = tl_shell_words_show(command);
  TlAlert alert = {
      .heading = _("Trust This Activity?"),
      .body = _("It was written or changed elsewhere. It runs this command, with all your rights:"),
      .extra = quotation_new(shown),
      .choices = {{_("_Cancel")}, {_("_Trust"), ADW_RESPONSE_DESTRUCTIVE}},
  };
  tl_alert_show(asker, &alert, on_answered, asking);
}

static void ask_replace(GtkWidget *asker, Asking *asking) {
  g_auto(GStrv) files = tl_activity_check_replaced(asking->activity);
  unsigned count = g_strv_length(files);
  if (count == 0) {
    on_answered(asker, 1, asking);
    return;
  }
  g_autofree char *list = g_strjoinv("\n", files);
  TlAlert alert = {
      .heading = ngettext("Replace File?", "Replace Files?", count),
      .body = ngettext("The program’s output will replace what is in this file:",
                       "The program’s output will replace what is in these files:", count),
      .extra = quotation_new(list),
      .choices = {{_("_Cancel")}, {_("_Replace"), ADW_RESPONSE_DESTRUCTIVE}},
  };
  tl_alert_show(asker, &alert, on_answered, asking);
}

static void on_answered(GtkWidget *asker, unsigned choice, void *data) {
  Asking *asking = data;
  if (choice == 1 && asking->questions != 0) {
    TlConsent next = asking->questions & TL_CONSENT_TRUST ? TL_CONSENT_TRUST : TL_CONSENT_REPLACE;
    asking->questions &= ~next;
    (next == TL_CONSENT_TRUST ? ask_trust : ask_replace)(asker, asking);
    return;
  }
  if (choice == 1)
    asking->consented(asker, asking->activity, asking->path, asking->owner);
  tl_activity_free(asking->activity);
  g_free(asking->path);
  g_object_unref(asking->owner);
  g_free(asking);
}

void tl_consent_ask(GtkWidget *asker, TlConsent questions, const TlActivity *activity,
                    const char *path, TlConsented consented, void *owner) {
  Asking *asking = g_new(Asking, 1);
  *asking = (Asking){questions, tl_activity_copy(activity), g_strdup(path), consented,
                     g_object_ref(owner)};
  on_answered(asker, 1, asking);
}
