/* A frame that is not inlined keeps its module and address, which is all that resolving needs. */
#include "core/symbols/late-symbols.h"

#include "core/symbols/missing-symbols.h"
#include "core/symbols/symbols.h"

/* An array with a flag for each module. */
static bool *find_used_modules(const TlRun *run) {
  bool *used = g_new0(bool, run->modules->len);
  for (TlFrameId id = 1; id <= TL_LAST_ID(run->frames); id++)
    used[tl_run_frame(run, id)->module] = true;
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++)
    used[tl_run_object(run, id)->module] = true;
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++)
    used[id] |= tl_run_module(run, id)->of_interest;
  return used;
}

static void rebuild_stacks(TlSymbols *symbols, TlRun *run, const bool *improved) {
  g_autoptr(GArray) old_frames = g_array_copy(run->frames);
  g_autoptr(GArray) old_stack_frames = g_array_copy(run->stack_frames);
  g_autofree TlFrameId *kept_as = g_new0(TlFrameId, old_frames->len);
  g_array_set_size(run->frames, 1);
  g_array_set_size(run->stack_frames, 0);

  for (TlStackId id = 1; id <= TL_LAST_ID(run->stacks); id++) {
    TlStack *stack = tl_run_stack(run, id);
    uint32_t first = run->stack_frames->len;
    const char *callee = NULL; /* the wrapped function, which has no module, if that came last */
    for (uint32_t i = 0; i < stack->depth; i++) {
      TlFrameId old = g_array_index(old_stack_frames, TlFrameId, stack->first + i);
      const TlFrame *frame = &g_array_index(old_frames, TlFrame, old);
      if (!improved[frame->module]) {
        if (!kept_as[old])
          kept_as[old] = tl_run_add_frame(run, frame);
        g_array_append_val(run->stack_frames, kept_as[old]);
      } else if (!frame->inlined) {
        if (callee)
          tl_symbols_add_tail_frames(symbols, frame->module, frame->address, callee,
                                     run->stack_frames);
        tl_symbols_add_frames(symbols, frame->module, frame->address, run->stack_frames);
      }
      callee = frame->module ? NULL : frame->function;
    }
    stack->first = first;
    stack->depth = run->stack_frames->len - first;
  }
  tl_run_choose_user_frames(run);
}

static void rename_objects(TlSymbols *symbols, TlRun *run, const bool *improved) {
  for (TlObjectId id = 1; id <= TL_LAST_ID(run->objects); id++) {
    TlObject *object = tl_run_object(run, id);
    if (!improved[object->module])
      continue;
    const char *old_name = g_steal_pointer(&object->variable);
    tl_symbols_name_object(symbols, id);
    if (!object->variable)
      object->variable = old_name;
  }
}

GArray *tl_late_symbols_add(TlRun *run, const TlSymbolSearch *search, GError **error) {
  g_autoptr(TlSymbols) symbols = tl_symbols_new_searching(run, search);
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(TlModuleId));
  g_autofree bool *used = find_used_modules(run);
  g_autofree bool *improved = g_new0(bool, run->modules->len);
  for (TlModuleId id = 1; id <= TL_LAST_ID(run->modules); id++) {
    const TlModule *module = tl_run_module(run, id);
    /* Without a build-id, nothing shows that today's file is the one that ran. */
    improved[id] = used[id] && module->build_id && module->symbols < TL_SYMBOLS_LINES &&
                   tl_symbols_search(symbols, id) > module->symbols;
    if (improved[id])
      g_array_append_val(ids, id);
  }
  if (g_cancellable_set_error_if_cancelled(search->cancellable, error))
    return NULL;
  if (ids->len) {
    for (unsigned i = 0; i < ids->len; i++) {
      TlModuleId id = g_array_index(ids, TlModuleId, i);
      tl_run_module(run, id)->symbols = tl_symbols_search(symbols, id);
    }
    rebuild_stacks(symbols, run, improved);
    rename_objects(symbols, run, improved);
    tl_missing_symbols_retract(run);
    tl_missing_symbols_diagnose(run);
  }
  return g_steal_pointer(&ids);
}
