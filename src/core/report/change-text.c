#include "config.h"

#include "core/report/change-text.h"

#include "core/model/names.h"

#include <glib/gi18n.h>

#define REFUSE(...)                                                                                \
  (g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, __VA_ARGS__), false)

bool tl_change_text_is_at(const TlFrame *frame, const char *place) {
  if (!frame->file)
    return false;
  g_autofree char *own = g_strdup_printf("/%s:%u", frame->file, frame->line);
  if (!g_str_has_suffix(own, place) || strlen(own) == strlen(place))
    return false;
  return *place == '/' || own[strlen(own) - strlen(place) - 1] == '/';
}

static bool add_objects(TlRun *run, TlChange change, const char *name, GArray *changes,
                        GError **error) {
  guint before = changes->len;
  TlObjectId example = 0;
  for (change.id = 1; change.id <= TL_LAST_ID(run->objects); change.id++) {
    const TlObject *object = tl_run_object(run, change.id);
    if (!tl_change_applies(change.kind, object->type))
      continue;
    g_autofree char *own = tl_run_object_name(run, change.id);
    if (g_str_equal(own, name) ||
        tl_change_text_is_at(tl_run_user_frame(run, object->created_stack), name))
      g_array_append_val(changes, change);
    if (!example || object->impact > tl_run_object(run, example)->impact)
      example = change.id;
  }
  if (changes->len > before)
    return true;
  g_autofree char *other = tl_run_object_name(run, example);
  return example
             ? REFUSE(_("Nothing that this change applies to is called “%s”. Give a name or a "
                        "FILE:LINE from “tautline report”, such as “%s”."),
                      name, other)
             : REFUSE(_("The run has nothing that this change applies to, such as “%s”."), name);
}

bool tl_change_text_parse(TlRun *run, TlChangeKind kind, const char *text, GArray *changes,
                          GError **error) {
  TlChange change = {kind, .amount = 1};
  g_autofree char *name = g_strdup(text);
  if (kind != TL_CHANGE_REMOVE && kind != TL_CHANGE_BALANCE) {
    char *equals = strrchr(name, '='), *rest = NULL;
    change.amount = equals ? g_ascii_strtod(equals + 1, &rest) : 0;
    if (!equals || (*rest && !g_str_equal(rest, "x")) ||
        !(change.amount >= (kind == TL_CHANGE_SPLIT ? 1 : 0.001) && change.amount <= 1e9))
      return REFUSE(_("“%s” must end in “=” and a positive number, as in “NAME=2”."), text);
    *equals = '\0';
  }
  if (kind != TL_CHANGE_FASTER)
    return add_objects(run, change, name, changes, error);

  change.function = tl_run_intern(run, name);
  g_array_append_val(changes, change);
  for (TlStackId stack = 1; stack <= TL_LAST_ID(run->stacks); stack++)
    if (tl_change_stack_calls(run, stack, name))
      return true;
  return REFUSE(
      _("No function called “%s” was seen in the run. “tautline report --cpu” lists those "
        "that were."),
      name);
}
