/* Turns what a program prints for a terminal into plain lines, in bounded memory.
 *
 * Escape sequences and control characters are dropped, also when split between two pieces, and a
 * carriage return starts its line afresh, as progress meters expect. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Older lines are dropped past this many bytes, and a longer line is broken. */
#define TL_TERMINAL_TEXT_LIMIT (64 * 1024)
#define TL_TERMINAL_LINE_LIMIT 1000

typedef struct TlTerminalText TlTerminalText;

TlTerminalText *tl_terminal_text_new(void);
void tl_terminal_text_free(TlTerminalText *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlTerminalText, tl_terminal_text_free)

/* text is valid UTF-8. */
void tl_terminal_text_feed(TlTerminalText *self, const char *text);
/* The lines ended since the last call, then the line not yet ended. *skipped tells whether lines
 * before these were dropped. */
char *tl_terminal_text_take(TlTerminalText *self, bool *skipped);
