/* Escapes text for terminals, JSON and CSV. */
#include "core/report/format.h"

#include "config.h"

#include <glib/gi18n.h>
#include <string.h>

bool tl_format_parse(const char *keyword, TlFormat *format, GError **error) {
  static const char *const keywords[] = {"text", "json", "csv"};
  for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
    if (!keyword || g_ascii_strcasecmp(keyword, keywords[i]) == 0) {
      *format = (TlFormat)i;
      return true;
    }
  }
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
              _("“%s” is not a format. Use text, json or csv."), keyword);
  return false;
}

/* Controls, line separators, and the characters that reverse the direction of what follows. */
static bool steers_terminal(gunichar c) {
  return c < 0x20 || (c >= 0x7f && c < 0xa0) || (c >= 0x2028 && c <= 0x202e) ||
         (c >= 0x2066 && c <= 0x2069);
}

static bool is_plain(char c) {
  return c >= ' ' && c <= '~' && c != '"' && c != '\\';
}

static void append_character(TlFormat format, GString *out, gunichar c) {
  if (format == TL_FORMAT_JSON && (c == '"' || c == '\\'))
    g_string_append_c(out, '\\');
  if (format == TL_FORMAT_CSV && c == '"')
    g_string_append_c(out, '"');

  if (!steers_terminal(c) || (format == TL_FORMAT_CSV && c == '\n'))
    g_string_append_unichar(out, c);
  else
    g_string_append_printf(out, format != TL_FORMAT_JSON && c < 0x80 ? "\\x%02x" : "\\u%04x", c);
}

static void append_escaped(TlFormat format, GString *out, const char *text) {
  while (*text) {
    const char *start = text;
    while (is_plain(*text))
      text++;
    g_string_append_len(out, start, text - start);
    if (!*text)
      break;
    gunichar c = g_utf8_get_char_validated(text, -1);
    bool valid = g_unichar_validate(c);
    append_character(format, out, valid ? c : 0xfffd);
    text = valid ? g_utf8_next_char(text) : text + 1;
  }
}

static bool looks_like_formula(const char *text) {
  char first = text[strspn(text, " \n")];
  return first && strchr("=+-@", first);
}

void tl_format_append(TlFormat format, GString *out, const char *text) {
  /* Some spreadsheets split at semicolons. An empty text is quoted to tell it from the unknown. */
  bool quoted =
      format == TL_FORMAT_JSON || (format == TL_FORMAT_CSV && (!*text || strpbrk(text, "\",;\n")));
  if (quoted)
    g_string_append_c(out, '"');
  if (format == TL_FORMAT_CSV && looks_like_formula(text))
    g_string_append_c(out, '\'');
  append_escaped(format, out, text);
  if (quoted)
    g_string_append_c(out, '"');
}

char *tl_format_for_terminal(const char *text) {
  GString *out = g_string_new(NULL);
  tl_format_append(TL_FORMAT_TEXT, out, text);
  return g_string_free(out, FALSE);
}
