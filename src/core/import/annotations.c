/* Names that the program or the system gives to things, and the program's own tasks and frames. */
#include "core/import/importer.h"

#define DEEPEST_SPANS 256

static void label(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  const TlRawEvent *raw = &event->raw;
  const char *text = tl_run_intern(importer->run, tl_spool_event_string(event, 0));
  if (raw->type == TL_RAW_LABEL && raw->kind == TL_RAW_THREAD) {
    tl_run_thread(importer->run, thread->id)->name = text;
  } else if (raw->type == TL_RAW_LABEL && raw->kind == TL_RAW_ANNOTATED) {
    TlObjectId id =
        tl_import_object_id(importer, tl_import_object(importer, thread->image, raw, 0));
    tl_run_object(importer->run, id)->variable = text;
  } else {
    g_hash_table_insert(importer->labels, GSIZE_TO_POINTER(raw->object), (char *)text);
  }
}

static void begin_span(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  const char *name = g_hash_table_lookup(importer->labels, GSIZE_TO_POINTER(event->object));
  TlObjectType type = event->kind == TL_RAW_FRAME ? TL_OBJECT_FRAME : TL_OBJECT_TASK;
  TlStackId stack = tl_import_thread_stack(importer, thread, event->stack);
  void *key = GSIZE_TO_POINTER(GPOINTER_TO_SIZE(name) << 8 | type);
  TlExtent span = {importer->now, 0,
                   GPOINTER_TO_UINT(g_hash_table_lookup(importer->site_objects, key))};
  if (!span.object) {
    span.object = tl_run_add_object(importer->run, &(TlObject){.type = type,
                                                               .process = thread->process->id,
                                                               .variable = name,
                                                               .created_stack = stack});
    g_hash_table_insert(importer->site_objects, key, GUINT_TO_POINTER(span.object));
  }
  if (!thread->spans)
    thread->spans = g_array_new(false, false, sizeof span);
  if (thread->spans->len == DEEPEST_SPANS)
    g_array_remove_index(thread->spans, 0);
  g_array_append_val(thread->spans, span);
}

static void end_span(TlImporter *importer, TlLiveThread *thread, const TlRawEvent *event) {
  TlObjectType type = event->kind == TL_RAW_FRAME ? TL_OBJECT_FRAME : TL_OBJECT_TASK;
  for (guint i = thread->spans ? thread->spans->len : 0; i-- > 0;) {
    TlExtent span = g_array_index(thread->spans, TlExtent, i);
    if (tl_run_object(importer->run, span.object)->type != type)
      continue;
    span.end = importer->now;
    tl_stream_append(tl_run_open_stream(importer->run, TL_STREAM_SPANS, thread->id), &span);
    g_array_remove_index(thread->spans, i);
    return;
  }
}

void tl_import_annotation(TlImporter *importer, TlLiveThread *thread, const TlSpoolEvent *event) {
  if (event->raw.type == TL_RAW_SPAN_BEGIN)
    begin_span(importer, thread, &event->raw);
  else if (event->raw.type == TL_RAW_SPAN_END)
    end_span(importer, thread, &event->raw);
  else
    label(importer, thread, event);
}
