/* The two readers of text that need no display: typed redirections and terminal output. */
#include "gui/wizard/terminal-text.h"
#include "gui/wizard/typed-redirections.h"

static void test_redirections(void) {
  static const char *const cases[][5] = {
      /* typed, then the rest, input, output and errors */
      {"-p4 < in > out", "-p4", "in", "out", NULL},
      {"<in -k>'a b' \"x > y\" 2>e\\ f", "-k \"x > y\"", "in", "a b", "e f"},
      {"a2>'$(id)'", "a2", NULL, "$(id)", NULL},
      {"2 > out", "2", NULL, "out", NULL},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TlActivity) activity = tl_activity_new();
    g_autofree char *rest = tl_typed_redirections_take(cases[i][0], activity);
    g_assert_cmpstr(rest, ==, cases[i][1]);
    g_assert_cmpstr(activity->input, ==, cases[i][2]);
    g_assert_cmpstr(activity->output, ==, cases[i][3]);
    g_assert_cmpstr(activity->errors, ==, cases[i][4]);
    g_assert_false(activity->append_output || activity->errors_to_output);
  }
  g_autoptr(TlActivity) activity = tl_activity_new();
  g_autofree char *rest = tl_typed_redirections_take(">> log 2>&1", activity);
  g_assert_cmpstr(rest, ==, "");
  g_assert_true(activity->append_output && activity->errors_to_output);
}

static void test_shell_needed(void) {
  static const char *const cases[] = {
      "< in | wc", "> a > b", "2>&1 > out", "3> log", "<< END",    "> $HOME/x", "> ~/x", "*.c > o",
      "> o; ls",   "> 'open", ">",          ">&2",    "> o 2>&12", "&> o",      "<> f",  "> \"$x\"",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(TlActivity) activity = tl_activity_new();
    g_assert_cmpstr(tl_typed_redirections_take(cases[i], activity), ==, NULL);
    g_assert_false(tl_activity_redirects(activity));
  }
}

static void test_escapes_split_anywhere(void) {
  const char *printed = "\033[1;31mred\033[0m\r\n\033]0;title\a\033(Bé\001x\b!\n"
                        "\033]8;;link\033\\10%\r99%\n\033[broken\033]never\nlast";
  for (const char *cut = printed; *cut != '\0'; cut = g_utf8_next_char(cut)) {
    g_autoptr(TlTerminalText) text = tl_terminal_text_new();
    g_autofree char *first = g_strndup(printed, (size_t)(cut - printed));
    tl_terminal_text_feed(text, first);
    tl_terminal_text_feed(text, cut);
    bool skipped = true;
    g_autofree char *shown = tl_terminal_text_take(text, &skipped);
    g_assert_cmpstr(shown, ==, "red\né!\n99%\nroken\nlast");
    g_assert_false(skipped);
  }
}

static void test_bounded(void) {
  g_autoptr(TlTerminalText) text = tl_terminal_text_new();
  g_autofree char *endless_line = g_strnfill(10 * TL_TERMINAL_TEXT_LIMIT, 'x');
  tl_terminal_text_feed(text, endless_line);
  tl_terminal_text_feed(text, "\nend");
  bool skipped = false;
  g_autofree char *shown = tl_terminal_text_take(text, &skipped);
  g_assert_true(skipped);
  g_assert_cmpuint(strlen(shown), <=, TL_TERMINAL_TEXT_LIMIT + TL_TERMINAL_LINE_LIMIT);
  g_assert_cmpuint(strcspn(shown, "\n"), ==, TL_TERMINAL_LINE_LIMIT);
  g_assert_true(g_str_has_suffix(shown, "x\nend"));
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/typed/redirections", test_redirections);
  g_test_add_func("/typed/shell-needed", test_shell_needed);
  g_test_add_func("/terminal/escapes-split-anywhere", test_escapes_split_anywhere);
  g_test_add_func("/terminal/bounded", test_bounded);
  return g_test_run();
}
