/* The one place that knows which file chooser this GTK has. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
  GtkFileChooserAction action; /* to open, save or select a folder; saving asks before replacing */
  const char *title;
  const char *name;        /* suggested when saving; the rest are optional too */
  const char *folder;      /* where it starts */
  const char *filter_name; /* with pattern, shows such files first */
  const char *pattern;
} TlFileQuestion;

typedef void (*TlFileChosen)(GtkWidget *asker, const char *path, void *data);

/* Calls chosen only if the user chooses a local file while asker is still in its window. */
void tl_file_chooser_ask(GtkWidget *asker, const TlFileQuestion *question, TlFileChosen chosen,
                         void *data);
