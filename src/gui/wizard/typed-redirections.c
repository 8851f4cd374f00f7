/* Picks redirections out of arguments typed as for a shell. */
#include "gui/wizard/typed-redirections.h"

#include <string.h>

typedef enum {
  INPUT,
  OUTPUT,
  ERRORS,
  N_STREAMS,
} Stream;

typedef struct {
  char *files[N_STREAMS];
  bool append[N_STREAMS];
  bool errors_to_output;
} Redirections;

/* The end of the word at text, or NULL if it has an open quote or something to expand. */
static const char *skip_word(const char *text) {
  char quote = '\0';
  for (const char *start = text; *text != '\0'; text++) {
    if (quote == '\0' && strchr(" \t\n<>|&;", *text) != NULL)
      break;
    if (*text == quote)
      quote = '\0';
    else if (quote == '\'')
      continue;
    else if (*text == '\\' && text[1] != '\0')
      text++;
    else if (strchr(quote ? "$`" : text == start ? "$`*?[()~#" : "$`*?[()", *text) != NULL)
      return NULL;
    else if (quote == '\0' && (*text == '"' || *text == '\''))
      quote = *text;
  }
  return quote == '\0' ? text : NULL;
}

/* Reads an operator and its file. Returns what follows, or NULL. */
static const char *read_redirection(const char *text, Stream stream, Redirections *found) {
  if (found->files[stream] != NULL || (found->errors_to_output && stream != INPUT))
    return NULL;
  text += stream == ERRORS ? 2 : 1;
  if (stream == ERRORS && g_str_has_prefix(text, "&1") && skip_word(text + 2) == text + 2) {
    found->errors_to_output = true;
    return text + 2;
  }
  found->append[stream] = stream != INPUT && *text == '>';
  text += found->append[stream];
  text += strspn(text, " \t");
  const char *end = skip_word(text);
  if (end == NULL || end == text)
    return NULL;
  g_autofree char *word = g_strndup(text, (size_t)(end - text));
  found->files[stream] = g_shell_unquote(word, NULL);
  return found->files[stream] != NULL ? end : NULL;
}

static const char *read_argument(const char *text, GString *rest) {
  const char *end = skip_word(text);
  bool descriptor = end == text + strspn(text, "0123456789") && (*end == '<' || *end == '>');
  if (end == NULL || end == text || descriptor)
    return NULL;
  if (rest->len > 0)
    g_string_append_c(rest, ' ');
  g_string_append_len(rest, text, end - text);
  return end;
}

char *tl_typed_redirections_take(const char *typed, TlActivity *activity) {
  Redirections found = {0};
  GString *rest = g_string_new(NULL);
  while (typed != NULL && *(typed += strspn(typed, " \t\n")) != '\0') {
    if (*typed == '<' || *typed == '>')
      typed = read_redirection(typed, *typed == '<' ? INPUT : OUTPUT, &found);
    else if (g_str_has_prefix(typed, "2>"))
      typed = read_redirection(typed, ERRORS, &found);
    else
      typed = read_argument(typed, rest);
  }

  if (typed != NULL) {
    if (found.files[INPUT] != NULL)
      tl_activity_set_text(&activity->input, found.files[INPUT]);
    if (found.files[OUTPUT] != NULL) {
      tl_activity_set_text(&activity->output, found.files[OUTPUT]);
      activity->append_output = found.append[OUTPUT];
    }
    if (found.files[ERRORS] != NULL || found.errors_to_output) {
      tl_activity_set_text(&activity->errors, found.files[ERRORS]);
      activity->append_errors = found.append[ERRORS];
      activity->errors_to_output = found.errors_to_output;
    }
  }
  for (Stream stream = 0; stream < N_STREAMS; stream++)
    g_free(found.files[stream]);
  return g_string_free(rest, typed == NULL);
}
