/* tautline merge: joins the results of a job's ranks. */
#include "core/analysis/merge.h"

#include "cli/command.h"
#include "config.h"
#include "core/store/store.h"

#include <glib/gi18n.h>

static bool align(TlMerge *merge, char **paths, GError **error) {
  g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
  for (; *paths; paths++) {
    g_autoptr(TlRun) run = tl_store_open(*paths, error);
    if (!run)
      return false;
    int32_t rank = tl_merge_rank_of(run);
    if (rank < 0)
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                  _("“%s” is not the result of one rank. Record with “mpirun tautline record”."),
                  *paths);
    else if (!g_hash_table_add(ranks, GINT_TO_POINTER(rank)))
      g_set_error(error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA,
                  _("Rank %d is given twice, again by “%s”. Merge the results of one job."), rank,
                  *paths);
    if (*error)
      return false;
    tl_merge_align(merge, run);
  }
  return true;
}

int tl_merge_main(int argc, char **argv) {
  g_autofree char *output = NULL;
  const GOptionEntry entries[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                   N_("Write this new file, instead of merged.tautline"),
                                   N_("FILE")},
                                  {NULL}};
  if (!tl_command_parse(&(TlSyntax){_("FILE..."), NULL, entries, 1, -1}, &argc, &argv))
    return TL_EXIT_USAGE;
  g_autoptr(GError) error = NULL;
  g_autoptr(TlStoreWriter) writer =
      tl_store_writer_new(output ? output : "merged.tautline", &error);
  if (!writer)
    return tl_command_fail(error);
  g_autoptr(TlRun) whole = tl_run_new(tl_store_writer_shelf(writer));
  g_autoptr(TlMerge) merge = tl_merge_new(whole);
  if (!align(merge, argv + 1, &error))
    return tl_command_fail(error);
  for (int i = 1; i < argc; i++) {
    g_autoptr(TlRun) run = tl_store_open(argv[i], &error);
    if (!run)
      return tl_command_fail(error);
    tl_merge_add(merge, run);
    if (tl_command_check_damage(run, argv[i]))
      return EXIT_FAILURE;
  }
  guint known = whole->diagnostics->len;
  tl_merge_finish(merge);
  for (guint i = known; i < whole->diagnostics->len; i++)
    tl_command_say("%s", g_array_index(whole->diagnostics, TlDiagnostic, i).text);
  return tl_store_writer_finish(writer, whole, &error) ? EXIT_SUCCESS : tl_command_fail(error);
}
