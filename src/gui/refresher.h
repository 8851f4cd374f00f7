/* Keeps a page's numbers up to date: works them out off the main thread whenever the view-state
 * changes, but only while the page is on screen. A newer change cancels the work on an older. */
#pragma once

#include "gui/view-state.h"

#include <gtk/gtk.h>

typedef struct {
  TlChanges changes; /* that make the numbers stale */
  /* On another thread, with its own copy of the query. NULL if cancelled. */
  void *(*work)(TlRun *run, TlProfileQuery *query, GCancellable *cancellable);
  GDestroyNotify free;
  /* Takes the result. */
  void (*show)(GtkWidget *page, void *result);
} TlRefresh;

/* Lasts as long as page. Returns a notice of slow work, to lay over the page. Its Cancel button
 * goes back to where the user was. */
GtkWidget *tl_refresher_attach(GtkWidget *page, TlViewState *state, const TlRefresh *refresh);
