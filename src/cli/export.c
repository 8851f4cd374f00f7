/* tautline export: prints a result in another tool's format. */
#include "core/report/export.h"

#include "cli/command.h"
#include "config.h"
#include "core/store/store.h"

#include <errno.h>
#include <glib/gi18n.h>

static bool is(const char *format, const char *name) {
  return format && g_ascii_strcasecmp(format, name) == 0;
}

static int export_table(char *path, const char *table, char *format) {
  if (strspn(table, G_CSET_a_2_z G_CSET_A_2_Z "_") != strlen(table)) {
    tl_command_say(_("“%s” is not a table. “tautline query --help” lists them."), table);
    return TL_EXIT_USAGE;
  }
  g_autofree char *sql = g_strconcat("SELECT * FROM ", table, NULL);
  return tl_query_main(6, (char *[]){(char[]){"query"}, (char[]){"--format"}, format,
                                     (char[]){"--"}, path, sql, NULL});
}

int tl_export_main(int argc, char **argv) {
  g_autofree char *format = NULL, *table = NULL, *output = NULL;
  gboolean all_threads = false, cpu = false;
  const GOptionEntry entries[] = {
      {"format", 'f', 0, G_OPTION_ARG_FILENAME, &format,
       N_("perfetto, folded, markdown, csv or json"), N_("FORMAT")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
       N_("Write this new file instead of printing"), N_("FILE")},
      {"table", 0, 0, G_OPTION_ARG_FILENAME, &table,
       N_("For csv and json: this table instead of waits"), N_("TABLE")},
      {"all-threads", 'a', 0, G_OPTION_ARG_NONE, &all_threads,
       N_("For folded: all threads, not only the critical path")},
      {"cpu", 0, 0, G_OPTION_ARG_NONE, &cpu,
       N_("For folded: samples of running code, not waits and signals")},
      {NULL}};
  if (!tl_command_parse(&(TlSyntax){_("FILE"), NULL, entries, 1, 1}, &argc, &argv))
    return TL_EXIT_USAGE;
  bool is_table = is(format, "csv") || is(format, "json");
  if (!is_table && !is(format, "perfetto") && !is(format, "folded") && !is(format, "markdown")) {
    tl_command_say(_("Give --format perfetto, folded, markdown, csv or json."));
    return TL_EXIT_USAGE;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) run = tl_store_open(argv[1], &error);
  if (!run)
    return tl_command_fail(error);
  if (output && !freopen(output, "wx", stdout)) {
    tl_command_say(_("Cannot write “%s”: %s."), output, g_strerror(errno));
    return EXIT_FAILURE;
  }

  if (is_table)
    return export_table(argv[1], table ? table : "waits", format);
  if (!is(format, "markdown"))
    tl_command_write_for_programs();
  if (is(format, "perfetto"))
    tl_export_trace(run, stdout);
  else if (is(format, "folded"))
    tl_export_folded(run, tl_scope_of(all_threads, cpu), stdout);
  else
    tl_export_markdown(run, stdout);
  if (fflush(stdout) == 0 && !ferror(stdout))
    return tl_command_check_damage(run, argv[1]);
  tl_command_say(_("Cannot write “%s”: %s."), output ? output : "stdout", g_strerror(errno));
  return EXIT_FAILURE;
}
