/* Results keep whole stacks, so the modules of interest only decide which frame of each is shown.
 */
#include "core/store/interest.h"

#include "core/store/store.h"

static bool is_listed(const char *const *paths, const TlModule *module) {
  return paths && module->path && g_strv_contains(paths, module->path);
}

TlRun *tl_interest_change(const char *result, const char *const *added, const char *const *removed,
                          GError **error) {
  g_autoptr(TlRun) run = tl_store_open(result, error);
  if (!run)
    return NULL;
  bool changed = false;
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    TlModule *module = tl_run_module(run, id);
    if (is_listed(module->of_interest ? removed : added, module)) {
      module->of_interest = !module->of_interest;
      changed = true;
    }
  }
  if (!changed)
    return g_steal_pointer(&run);
  tl_run_choose_user_frames(run);
  return tl_store_rewrite(run, result, error) ? tl_store_open(result, error) : NULL;
}
