/* Modules are named together, so that a build with hundreds of programs gets three lines. */
#include "config.h"

#include "core/symbols/missing-symbols.h"

#include "core/symbols/runtime.h"

#include <glib/gi18n.h>

#define MAX_NAMED 4

/* Each module's status, except that debug information does not count if it covers none of the
 * user's frames: it may all come from a static library, as Rust's does. */
static TlSymbolStatus *find_useful_statuses(const TlRun *run) {
  TlSymbolStatus *statuses = g_new0(TlSymbolStatus, run->modules->len);
  g_autofree bool *placed = g_new0(bool, run->modules->len);
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++)
    statuses[id] = tl_run_module(run, id)->symbols;
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++) {
    const TlFrame *frame = tl_run_frame(run, id);
    if (frame->runtime || tl_run_module(run, frame->module)->symbols != TL_SYMBOLS_LINES)
      continue;
    placed[frame->module] |= frame->file != NULL;
    statuses[frame->module] = placed[frame->module] ? TL_SYMBOLS_LINES : TL_SYMBOLS_NAMES;
  }
  return statuses;
}

/* NULL if there are none. */
static char *list_modules(const TlRun *run, const TlSymbolStatus *statuses, TlSymbolStatus status) {
  g_autoptr(GString) list = g_string_new(NULL);
  unsigned count = 0;
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    const TlModule *module = tl_run_module(run, id);
    if (module->of_interest && module->path && statuses[id] == status &&
        !tl_runtime_owns_module(module->path) && count++ < MAX_NAMED) {
      g_autofree char *name = g_filename_display_basename(module->path);
      g_string_append_printf(list, "%s%s", count > 1 ? ", " : "", name);
    }
  }
  if (count > MAX_NAMED)
    g_string_append_printf(list, " (+%u)", count - MAX_NAMED);
  return count ? g_strdup(list->str) : NULL;
}

static char *describe(const TlRun *run, const TlSymbolStatus *statuses, TlSymbolStatus status) {
  g_autofree char *list = list_modules(run, statuses, status);
  if (!list)
    return NULL;
  if (status == TL_SYMBOLS_MISSING)
    return g_strdup_printf(_("No symbols for %s: the file that ran has been removed or rebuilt. "
                             "Record again, or give “tautline resolve” a copy of that build."),
                           list);
  if (status == TL_SYMBOLS_EXPORTS)
    return g_strdup_printf(_("No function names or source lines for %s: stripped. Build with -g, "
                             "or install the debug package and run “tautline resolve”."),
                           list);
  return g_strdup_printf(_("No source lines for %s: no debug information. Build with -g, or "
                           "install the debug package and run “tautline resolve”."),
                         list);
}

void tl_missing_symbols_diagnose(TlRun *run) {
  g_autofree TlSymbolStatus *statuses = find_useful_statuses(run);
  for (TlSymbolStatus status = 0; status < TL_SYMBOLS_LINES; status++) {
    g_autofree char *text = describe(run, statuses, status);
    if (text)
      tl_run_diagnose(run, TL_SEVERITY_WARNING, "%s", text);
  }
}

void tl_missing_symbols_retract(TlRun *run) {
  /* The result may be in another language, or its modules of interest may have changed since; the
   * name of the command is what these texts always share. */
  for (unsigned i = run->diagnostics->len; i-- > 0;) {
    const char *text = g_array_index(run->diagnostics, TlDiagnostic, i).text;
    if (text && strstr(text, "tautline resolve"))
      g_array_remove_index(run->diagnostics, i);
  }
}
