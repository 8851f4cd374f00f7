#include "core/model/names.h"

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

G_GNUC_PRINTF(1, 2) static char *valid_text(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return g_utf8_make_valid(text, -1);
}

static char *address_name(const TlRun *run, TlModuleId module, uint64_t address) {
  const char *path = tl_run_module(run, module)->path;
  if (path)
    return valid_text("%s+0x%" G_GINT64_MODIFIER "x", last_part(path), address);
  return address ? valid_text("0x%" G_GINT64_MODIFIER "x", address) : g_strdup("?");
}

char *tl_run_function_name(const TlRun *run, TlFrameId id) {
  const TlFrame *frame = tl_run_frame(run, id);
  return frame->function ? valid_text("%s", frame->function)
                         : address_name(run, frame->module, frame->address);
}

char *tl_run_location_name(const TlRun *run, TlFrameId id) {
  const TlFrame *frame = tl_run_frame(run, id);
  return frame->file && frame->line ? valid_text("%s:%u", last_part(frame->file), frame->line)
                                    : address_name(run, frame->module, frame->address);
}

char *tl_run_thread_name(const TlRun *run, TlThreadId id) {
  const TlThread *thread = tl_run_thread(run, id);
  const TlProcess *process = tl_run_process(run, thread->process);
  const char *program = process->program ? last_part(process->program) : NULL;
  const char *entry = tl_run_frame(run, tl_run_entry_frame(run, id))->function;
  if (process->rank >= 0 && thread->tid == process->pid)
    return valid_text("%s rank %d (%u)", entry ? entry : program ? program : "", process->rank, id);
  /* Every process enters by main, so its program tells more. */
  if (program && (!entry || thread->tid == process->pid))
    entry = program;
  return valid_text("%s (%u)", thread->name ? thread->name : entry ? entry : "thread", id);
}

char *tl_run_object_name(const TlRun *run, TlObjectId id) {
  const TlObject *object = tl_run_object(run, id);
  if (object->variable)
    return valid_text("%s", object->variable);

  const char *type = tl_term_keyword(TL_TERMS_OBJECT_TYPE, object->type);
  TlFrameId made = tl_run_stack(run, object->created_stack)->user_frame;
  g_autofree char *which = NULL;
  if (object->thread) {
    which = tl_run_thread_name(run, object->thread);
    return g_strdup_printf("%s %s", type, which);
  }
  if (object->type == TL_OBJECT_START_UP || object->type == TL_OBJECT_FINALISATION ||
      object->type == TL_OBJECT_OPENMP_POOL)
    return g_strdup(type);
  if (made &&
      (tl_run_frame(run, made)->line || (tl_run_frame(run, made)->module && !object->module)))
    which = tl_run_location_name(run, made);
  else if (object->module)
    which = address_name(run, object->module, object->module_address);
  else if (object->address)
    which = address_name(run, 0, object->address);
  return which ? g_strdup_printf("%s at %s", type, which) : g_strdup(type);
}
