/* Imports any bytes as a spool, as if the target had scribbled on it. The result must open whole.
 */
#include "core/analysis/analysis.h"
#include "core/store/store.h"
#include "fuzz/target.h"
#include "store/walk.h"
#include "support/bare-import.h"

#include <unistd.h>

#define RESULT "result"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_write_file(data, size);
  g_autoptr(TlShelf) shelf = tl_shelf_new_in_memory();
  g_autoptr(TlRun) run = tl_run_new(shelf);
  if (!tl_import_spool(FUZZ_FILE, &bare_import, run, NULL, NULL))
    return 0;
  tl_analysis_complete(run);
  unlink(RESULT);
  g_assert_true(tl_store_save(run, RESULT, NULL));
  g_autoptr(GError) error = NULL;
  g_autoptr(TlRun) opened = tl_store_open(RESULT, &error);
  g_assert_no_error(error);
  g_assert_nonnull(opened);
  g_assert_cmpint(walk_result(RESULT), ==, WALK_WHOLE);
  return 0;
}
