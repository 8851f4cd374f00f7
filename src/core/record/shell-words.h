/* Lists of arguments as people type them for a shell. Nothing is ever expanded. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Quotes a word only if a shell would otherwise change it. */
char *tl_shell_words_quote(const char *word);
char *tl_shell_words_join(const char *const *words);
/* Bytes as they can stand in a one-line message: valid UTF-8 without control characters. */
char *tl_shell_words_show(const char *word);
/* Blank text gives no words. Fails on an open quote, and with TL_SHELL_WORDS_ERROR_OPERATOR on
 * one of < > | & ; outside quotes, which only a wrapper script can carry out. */
char **tl_shell_words_split(const char *text, GError **error);

#define TL_SHELL_WORDS_ERROR (tl_shell_words_error_quark())
GQuark tl_shell_words_error_quark(void);
typedef enum {
  TL_SHELL_WORDS_ERROR_QUOTE,
  TL_SHELL_WORDS_ERROR_OPERATOR,
} TlShellWordsError;
