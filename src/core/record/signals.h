/* The recorder's signals, taken so that it outlives them and given back to the target untouched. */
#pragma once

#include <glib.h>
#include <signal.h>
#include <stdbool.h>

/* Ends the recording, and leaves the target running. No terminal sends it, and by default it is
 * ignored, so it can harm no other process. */
#define TL_SIGNAL_FINISH SIGURG

typedef struct {
  int fd; /* readable while one is pending */
  sigset_t original_mask;
  sigset_t ignored; /* those that this process was started to ignore */
} TlSignals;

typedef struct {
  int number;
  bool from_terminal; /* so the target has had it too */
} TlSignal;

/* For the rest of the process's life. Call it before any thread is started. */
bool tl_signals_take(TlSignals *signals, GError **error);
/* In a child, between fork and exec. */
void tl_signals_give_back(const TlSignals *signals);
/* The next that is pending and calls for something; its number is 0 if there is none. */
TlSignal tl_signals_next(const TlSignals *signals);
