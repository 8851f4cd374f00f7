/* Lists of arguments as people type them for a shell. */
#include "config.h"

#include "core/record/shell-words.h"

#include <glib/gi18n.h>

G_DEFINE_QUARK(tl_shell_words_error, tl_shell_words_error)

char *tl_shell_words_quote(const char *word) {
  static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%";
  return *word && !word[strspn(word, plain)] ? g_strdup(word) : g_shell_quote(word);
}

char *tl_shell_words_join(const char *const *words) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; words[i]; i++) {
    g_autofree char *quoted = tl_shell_words_quote(words[i]);
    g_string_append_printf(text, "%s%s", i > 0 ? " " : "", quoted);
  }
  return g_string_free(text, false);
}

char *tl_shell_words_show(const char *word) {
  g_autofree char *valid = g_utf8_make_valid(word, -1);
  GString *shown = g_string_new(NULL);
  for (const char *next = valid; *next; next = g_utf8_next_char(next)) {
    gunichar character = g_utf8_get_char(next);
    if (g_unichar_iscntrl(character))
      g_string_append_printf(shown, "\\x%02x", character);
    else
      g_string_append_unichar(shown, character);
  }
  return g_string_free(shown, false);
}

/* The first character outside quotes that a shell would act on, or 0. */
static char find_operator(const char *text) {
  char quote = 0;
  for (const char *next = text; *next; next++) {
    if (*next == '\\' && quote != '\'' && next[1])
      next++;
    else if (quote && *next == quote)
      quote = 0;
    else if (!quote && strchr("'\"", *next))
      quote = *next;
    else if (!quote && *next == '#' && (next == text || g_ascii_isspace(next[-1])))
      next += strcspn(next, "\n") - 1;
    else if (!quote && strchr("<>|&;", *next))
      return *next;
  }
  return 0;
}

char **tl_shell_words_split(const char *text, GError **error) {
  char found = find_operator(text);
  if (found) {
    g_set_error(error, TL_SHELL_WORDS_ERROR, TL_SHELL_WORDS_ERROR_OPERATOR,
                _("Only a shell acts on “%c”. Use a wrapper script, or put it in quotes."), found);
    return NULL;
  }
  char **words = NULL;
  g_autoptr(GError) failure = NULL;
  if (g_shell_parse_argv(text, NULL, &words, &failure))
    return words;
  if (g_error_matches(failure, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    return g_new0(char *, 1);
  g_set_error_literal(error, TL_SHELL_WORDS_ERROR, TL_SHELL_WORDS_ERROR_QUOTE,
                      _("A quote is not closed, or a backslash has nothing after it."));
  return NULL;
}
