/* The forms in which rows are printed, and how text from a result stays text in each.
 *
 * Names in a result are any bytes. Whatever leaves here is valid UTF-8 with no character that
 * would steer a terminal.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
  TL_FORMAT_TEXT,
  TL_FORMAT_JSON,
  TL_FORMAT_CSV,
} TlFormat;

/* Takes "text", "json" or "csv", in any letter case. NULL is text. */
bool tl_format_parse(const char *keyword, TlFormat *format, GError **error);

/* Appends text as one value: on one line, as a JSON string, or as a CSV field that no spreadsheet
 * takes for a formula. */
void tl_format_append(TlFormat format, GString *out, const char *text);

/* A copy of text that is safe to print as part of one line. */
char *tl_format_for_terminal(const char *text);
