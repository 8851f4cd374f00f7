/* Turns the keys of groups back into words. */
#include "config.h"

#include "core/analysis/profile/group-name.h"

#include "core/analysis/profile/keys.h"
#include "core/analysis/profile/level.h"
#include "core/model/names.h"

#include <glib/gi18n.h>

TlObjectId tl_group_object(TlGrouping grouping, TlKey key) {
  return grouping == TL_GROUP_OBJECT ? TL_KEY_ID(key) : 0;
}

TlThreadId tl_group_thread(TlGrouping grouping, TlKey key) {
  return grouping == TL_GROUP_THREAD ? TL_KEY_ID(key) : 0;
}

TlFrameId tl_group_frame(const TlRun *run, TlGrouping grouping, TlKey key) {
  if (grouping == TL_GROUP_SOURCE || grouping == TL_GROUP_FUNCTION)
    return TL_KEY_ID(key);
  if (!tl_grouping_is_tree(grouping))
    return 0;
  TlFrameId calls[TL_MOST_CALLS];
  uint32_t length = tl_keys_calls(run, grouping, TL_KEY_ID(key), calls);
  uint32_t last = TL_KEY_NUMBER(key) - 1;
  return last < length ? calls[last] : 0;
}

static char *level_name(uint8_t level) {
  uint32_t least = tl_level_least(level);
  if (level > TL_LEVEL_LAST_EXACT)
    return g_strdup_printf(_("%u to %u threads"), least, tl_level_least((uint8_t)(level + 1)) - 1);
  return g_strdup_printf(ngettext("%u thread", "%u threads", least), least);
}

static char *file_name(const char *path) {
  g_autofree char *base = g_path_get_basename(path ? path : "?");
  return g_utf8_make_valid(base, -1);
}

static char *process_name(const TlRun *run, TlProcessId id) {
  const TlProcess *process = tl_run_process(run, id);
  g_autofree char *program = file_name(process->program);
  return g_strdup_printf("%s (%d)", program, process->pid);
}

static char *object_name(const TlRun *run, TlKey key) {
  if (!(key & TL_KEY_FOLD))
    return tl_run_object_name(run, TL_KEY_ID(key));
  const TlObject *first = tl_run_object(run, TL_KEY_ID(key));
  g_autofree char *place =
      tl_run_location_name(run, tl_run_stack(run, first->created_stack)->user_frame);
  g_autofree char *member = first->variable && !first->module && first->address
                                ? tl_run_object_name(run, TL_KEY_ID(key))
                                : NULL;
  return g_strdup_printf("%u × %s at %s", TL_KEY_NUMBER(key),
                         member ? member : tl_term_keyword(TL_TERMS_OBJECT_TYPE, first->type),
                         place);
}

static const char *name_of_nothing(TlGrouping grouping) {
  switch (grouping) {
  case TL_GROUP_NONE:
    return _("Total");
  case TL_GROUP_OBJECT:
  case TL_GROUP_TYPE:
    return _("(no object)");
  case TL_GROUP_THREAD:
  case TL_GROUP_PROCESS:
  case TL_GROUP_CATEGORY:
    return _("(none)");
  default:
    return _("(no call stack)");
  }
}

char *tl_group_name(const TlRun *run, TlGrouping grouping, TlKey key) {
  uint32_t id = TL_KEY_ID(key);
  if (grouping == TL_GROUP_CONCURRENCY)
    return level_name((uint8_t)id);
  if (key == TL_KEY_LAUNCHER)
    return g_strdup(_("(launcher)"));
  if (!key)
    return g_strdup(name_of_nothing(grouping));

  TlFrameId frame = tl_group_frame(run, grouping, key);
  switch (grouping) {
  case TL_GROUP_THREAD:
    return tl_run_thread_name(run, id);
  case TL_GROUP_PROCESS:
    return process_name(run, id);
  case TL_GROUP_OBJECT:
    return object_name(run, key);
  case TL_GROUP_TYPE:
    return g_strdup(tl_term_label(TL_TERMS_OBJECT_TYPE, id - 1));
  case TL_GROUP_CATEGORY:
    return g_strdup(tl_term_label(TL_TERMS_CATEGORY, id - 1));
  case TL_GROUP_MODULE:
    return file_name(tl_run_module(run, id)->path);
  case TL_GROUP_SOURCE:
    return tl_run_location_name(run, frame);
  default:
    return frame ? tl_run_function_name(run, frame) : g_strdup(_("(itself)"));
  }
}

char *tl_group_full_name(const TlRun *run, TlGrouping grouping, TlKey key) {
  if (!tl_grouping_is_tree(grouping) || !TL_KEY_ID(key))
    return tl_group_name(run, grouping, key);
  TlFrameId calls[TL_MOST_CALLS];
  uint32_t length = tl_keys_calls(run, grouping, TL_KEY_ID(key), calls);
  GString *text = g_string_new(NULL);
  for (uint32_t i = 0; i < MIN(length, TL_KEY_NUMBER(key)); i++) {
    g_autofree char *function = tl_run_function_name(run, calls[i]);
    if (i)
      g_string_append(text, grouping == TL_GROUP_STACK ? " > " : " < ");
    g_string_append(text, function);
  }
  return g_string_free(text, false);
}

char *tl_group_note(const TlRun *run, TlGrouping grouping, TlKey key) {
  uint32_t id = TL_KEY_ID(key);
  if (!id)
    return NULL;
  if (grouping == TL_GROUP_SOURCE && tl_run_frame(run, id)->function)
    return tl_run_function_name(run, id);
  if (grouping == TL_GROUP_FUNCTION && tl_run_frame(run, id)->file)
    return file_name(tl_run_frame(run, id)->file);
  const TlObject *object = tl_run_object(run, tl_group_object(grouping, key));
  if (object->variable && !(key & TL_KEY_FOLD))
    return g_strdup(tl_term_label(TL_TERMS_OBJECT_TYPE, object->type));
  return NULL;
}

char *tl_group_distinct_name(const TlRun *run, TlGrouping grouping, TlKey key) {
  g_autofree char *name = tl_group_name(run, grouping, key);
  TlObjectId id = key & TL_KEY_FOLD ? 0 : tl_group_object(grouping, key);
  const TlObject *object = tl_run_object(run, id);
  return id && !object->variable && !object->thread ? g_strdup_printf("%s #%u", name, id)
                                                    : g_steal_pointer(&name);
}
