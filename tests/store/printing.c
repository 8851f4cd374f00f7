/* Rows print as expected in each format, and no text becomes anything but text. */
#include "core/report/table.h"

#include <math.h>

static char *print(TlFormat format, const TlCell (*rows)[3], size_t n_rows, size_t repeats) {
  static const TlColumn columns[] = {{"name", "Name"}, {"wait_ns", "Wait"}, {"share"}};
  char *text;
  size_t size;
  FILE *out = open_memstream(&text, &size);
  g_autoptr(TlTable) table = tl_table_new(out, format, columns, 3);
  for (size_t i = 0; i < n_rows * repeats; i++)
    g_assert_true(tl_table_add_row(table, rows[i % n_rows]));
  g_assert_true(tl_table_finish(table, NULL));
  fclose(out);
  return text;
}

static void test_formats(void) {
  const TlCell rows[][3] = {
      {tl_cell_text("鍵 lock"), tl_cell_time(1250000), tl_cell_share(0.125)},
      {tl_cell_null(), tl_cell_integer(-5), tl_cell_real(NAN)},
  };
  const char *const expected[] = {
      "Name        Wait  share\n"
      "鍵 lock  1.25 ms  12.5%\n"
      "              -5\n",
      "[\n  {\"name\": \"鍵 lock\", \"wait_ns\": 1250000, \"share\": 0.125},\n"
      "  {\"name\": null, \"wait_ns\": -5, \"share\": null}\n]\n",
      "name,wait_ns,share\n鍵 lock,1250000,0.125\n,-5,\n",
  };
  const char *const empty[] = {"Name  Wait  share\n", "[]\n", "name,wait_ns,share\n"};
  for (TlFormat format = 0; format <= TL_FORMAT_CSV; format++) {
    g_autofree char *full = print(format, rows, 2, 1), *none = print(format, rows, 0, 1);
    g_assert_cmpstr(full, ==, expected[format]);
    g_assert_cmpstr(none, ==, empty[format]);
  }
}

static void test_many_rows(void) {
  const TlCell rows[][3] = {{tl_cell_text("a"), tl_cell_integer(INT64_MIN), tl_cell_real(1)}};
  g_autofree char *text = print(TL_FORMAT_TEXT, rows, 1, 5000);
  const char line[] = "a     -9223372036854775808      1\n";
  g_assert_cmpuint(strlen(text), ==, 5001 * strlen(line));
  g_assert_true(g_str_has_suffix(text, line));
}

static void test_escapes(void) {
  static const char *const cases[][4] = {
      {"\033[2J", "\\x1b[2J", "\"\\u001b[2J\"", "\\x1b[2J"},
      {"\xc2\x9b", "\\u009b", "\"\\u009b\"", "\\u009b"},
      {"a\xff\xe2\x82", "a���", "\"a���\"", "a���"},
      {"\xed\xa0\x80", "���", "\"���\"", "���"},
      {"a\"\\,\n", "a\"\\,\\x0a", "\"a\\\"\\\\,\\u000a\"", "\"a\"\"\\,\n\""},
      {"=1+1", "=1+1", "\"=1+1\"", "'=1+1"},
      {" @a;b", " @a;b", "\" @a;b\"", "\"' @a;b\""},
      {"\t-1", "\\x09-1", "\"\\u0009-1\"", "\\x09-1"},
      {"", "", "\"\"", "\"\""},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    for (TlFormat format = 0; format <= TL_FORMAT_CSV; format++) {
      g_autoptr(GString) out = g_string_new(NULL);
      tl_format_append(format, out, cases[i][0]);
      g_assert_cmpstr(out->str, ==, cases[i][1 + format]);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/printing/formats", test_formats);
  g_test_add_func("/printing/many-rows", test_many_rows);
  g_test_add_func("/printing/escapes", test_escapes);
  return g_test_run();
}
