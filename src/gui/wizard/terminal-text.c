/* Reads ECMA-48 escape sequences only far enough to know where each ends. */
#include "gui/wizard/terminal-text.h"

#include <string.h>

#define ESCAPE 0x1b

typedef enum {
  IN_TEXT,
  IN_ESCAPE,
  IN_SEQUENCE, /* after ESC [ */
  IN_STRING,   /* a window title or the like */
} Place;

struct TlTerminalText {
  GString *lines;
  GString *line;
  Place place;
  bool returned;
  bool skipped;
};

TlTerminalText *tl_terminal_text_new(void) {
  TlTerminalText *self = g_new(TlTerminalText, 1);
  *self = (TlTerminalText){.lines = g_string_new(NULL), .line = g_string_new(NULL)};
  return self;
}

void tl_terminal_text_free(TlTerminalText *self) {
  g_string_free(self->lines, TRUE);
  g_string_free(self->line, TRUE);
  g_free(self);
}

static void end_line(TlTerminalText *self) {
  if (self->lines->len + self->line->len >= TL_TERMINAL_TEXT_LIMIT) {
    const char *kept = strchr(self->lines->str + self->lines->len / 2, '\n') + 1;
    g_string_erase(self->lines, 0, kept - self->lines->str);
    self->skipped = true;
  }
  g_string_append_len(self->lines, self->line->str, (gssize)self->line->len);
  g_string_append_c(self->lines, '\n');
  g_string_truncate(self->line, 0);
}

/* Unicode's own line ends are dropped too: a text view would count lines differently by them. */
static bool is_shown(gunichar c) {
  return c == '\t' || !(g_unichar_iscntrl(c) || c == 0x2028 || c == 0x2029);
}

static void add_character(TlTerminalText *self, gunichar c) {
  if (c == '\r') {
    self->returned = true;
  } else if (c == '\b' && self->line->len > 0) {
    const char *last = g_utf8_prev_char(self->line->str + self->line->len);
    g_string_truncate(self->line, (size_t)(last - self->line->str));
  } else if (is_shown(c)) {
    if (self->returned)
      g_string_truncate(self->line, 0);
    self->returned = false;
    if (self->line->len >= TL_TERMINAL_LINE_LIMIT)
      end_line(self);
    g_string_append_unichar(self->line, c);
  }
}

static Place after_escaped(Place place, gunichar c) {
  if (place == IN_STRING)
    return c == '\a' ? IN_TEXT : IN_STRING;
  if (place == IN_SEQUENCE)
    return c >= '@' ? IN_TEXT : IN_SEQUENCE;
  if (c == '[')
    return IN_SEQUENCE;
  if (c == ']' || c == 'P' || c == 'X' || c == '^' || c == '_')
    return IN_STRING;
  return c >= '0' ? IN_TEXT : IN_ESCAPE;
}

void tl_terminal_text_feed(TlTerminalText *self, const char *text) {
  for (; *text != '\0'; text = g_utf8_next_char(text)) {
    gunichar c = g_utf8_get_char(text);
    if (c == '\n') { /* also ends a broken sequence, which would hide all that follows */
      end_line(self);
      self->place = IN_TEXT;
    } else if (c == ESCAPE) {
      self->place = IN_ESCAPE;
    } else if (self->place != IN_TEXT) {
      self->place = after_escaped(self->place, c);
    } else {
      add_character(self, c);
    }
  }
}

char *tl_terminal_text_take(TlTerminalText *self, bool *skipped) {
  char *text = g_strconcat(self->lines->str, self->line->str, NULL);
  g_string_truncate(self->lines, 0);
  *skipped = self->skipped;
  self->skipped = false;
  return text;
}
