/* Each process is one to the viewer too, and the critical path is process 0. */
#include "core/model/names.h"
#include "core/report/export.h"
#include "core/report/format.h"

#include <inttypes.h>

typedef struct {
  const TlRun *run;
  FILE *out;
  char **objects, **places; /* as JSON, by object and by frame */
  uint64_t flows;
} Writer;

/* Takes text. */
static char *quoted(char *text) {
  GString *json = g_string_new(NULL);
  tl_format_append(TL_FORMAT_JSON, json, text);
  g_free(text);
  return g_string_free(json, false);
}

static const char *object_of(Writer *writer, TlObjectId id) {
  if (!writer->objects[id])
    writer->objects[id] = quoted(id ? tl_run_object_name(writer->run, id) : g_strdup("sleep"));
  return writer->objects[id];
}

static const char *place_of(Writer *writer, TlStackId stack) {
  TlFrameId frame = tl_run_stack(writer->run, stack)->user_frame;
  if (!writer->places[frame])
    writer->places[frame] =
        frame ? quoted(tl_run_location_name(writer->run, frame)) : g_strdup("null");
  return writer->places[frame];
}

/* Leaves the event open. Times are microseconds, written without the locale's help. */
static void begin(Writer *writer, char phase, const char *name, TlThreadId thread, TlTime start,
                  TlTime end) {
  fprintf(writer->out,
          ",\n{\"ph\":\"%c\",\"name\":%s,\"pid\":%u,\"tid\":%u,\"ts\":%" PRId64 ".%03d", phase,
          name, tl_run_thread(writer->run, thread)->process, thread, start / 1000,
          (int)(start % 1000));
  if (phase == 'X')
    fprintf(writer->out, ",\"dur\":%" PRId64 ".%03d", (end - start) / 1000,
            (int)((end - start) % 1000));
}

static void write_wait(Writer *writer, TlThreadId thread, const TlWait *wait) {
  const char *name = !tl_wait_is_gap(wait)           ? object_of(writer, wait->object)
                     : wait->state == TL_STATE_READY ? "\"ready\""
                                                     : "\"unknown\"";
  begin(writer, 'X', name, thread, wait->start, wait->end);
  fprintf(writer->out, ",\"cat\":\"wait\",\"args\":{\"at\":%s,\"signalled at\":%s}}",
          place_of(writer, wait->stack), place_of(writer, wait->waker_stack));
  if (!wait->waker)
    return;
  /* A flow leaves from a slice, so the signal gets one. */
  begin(writer, 'X', "\"signal\"", wait->waker, wait->signal, wait->signal);
  fputs(",\"cat\":\"signal\"}", writer->out);
  begin(writer, 's', "\"wake\"", wait->waker, wait->signal, 0);
  fprintf(writer->out, ",\"cat\":\"wake\",\"id\":%" PRIu64 "}", ++writer->flows);
  begin(writer, 'f', "\"wake\"", thread, wait->end - 1, 0);
  fprintf(writer->out, ",\"cat\":\"wake\",\"bp\":\"e\",\"id\":%" PRIu64 "}", writer->flows);
}

/* On tracks of their own, as they need not nest with the waits. */
static void write_extents(Writer *writer, TlStreamKind kind, TlThreadId thread,
                          const char *category) {
  g_auto(TlCursor) cursor = tl_cursor_at(tl_run_stream(writer->run, kind, thread), -1);
  for (const TlExtent *extent; (extent = tl_cursor_next(&cursor)); writer->flows++) {
    for (int ends = 0; ends < 2; ends++) {
      begin(writer, ends ? 'e' : 'b', object_of(writer, extent->object), thread,
            ends ? extent->end : extent->start, 0);
      fprintf(writer->out, ",\"cat\":\"%s\",\"id\":%" PRIu64 "}", category, writer->flows + 1);
    }
  }
}

static void write_thread(Writer *writer, TlThreadId id) {
  g_autofree char *name = quoted(tl_run_thread_name(writer->run, id));
  begin(writer, 'M', "\"thread_name\"", id, 0, 0);
  fprintf(writer->out, ",\"args\":{\"name\":%s}}", name);
  g_auto(TlCursor) waits = tl_cursor_at(tl_run_stream(writer->run, TL_STREAM_WAITS, id), -1);
  for (const TlWait *wait; !ferror(writer->out) && (wait = tl_cursor_next(&waits));)
    write_wait(writer, id, wait);
  write_extents(writer, TL_STREAM_SPANS, id, "span");
  write_extents(writer, TL_STREAM_VISITS, id, "region");
}

void tl_export_trace(const TlRun *run, FILE *out) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_set_size(texts, (int)(run->objects->len + run->frames->len));
  Writer writer = {run, out, (char **)texts->pdata, (char **)texts->pdata + run->objects->len};
  fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":0,\"args\":{\"name\":\"Critical path\"}}",
        out);
  for (TlProcessId id = 1; id <= TL_LAST_ID(run->processes); id++) {
    const char *program = tl_run_process(run, id)->program;
    g_autofree char *name = quoted(g_path_get_basename(program ? program : "?"));
    fprintf(out, ",\n{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%u,\"args\":{\"name\":%s}}",
            id, name);
  }
  g_auto(TlCursor) path = tl_cursor_at(tl_run_stream(run, TL_STREAM_PATH, 0), -1);
  for (const TlSegment *segment; !ferror(out) && (segment = tl_cursor_next(&path));) {
    char name[32];
    g_snprintf(name, sizeof name, "\"%s\"", tl_term_keyword(TL_TERMS_CATEGORY, segment->category));
    begin(&writer, 'X', name, 0, segment->start, segment->end);
    fprintf(out, ",\"cat\":\"critical path\",\"args\":{\"thread\":%u,\"object\":%s,\"at\":%s}}",
            segment->thread, segment->object ? object_of(&writer, segment->object) : "null",
            place_of(&writer, segment->stack));
  }
  for (TlThreadId id = 1; id <= TL_LAST_ID(run->threads); id++)
    write_thread(&writer, id);
  fputs("\n]}\n", out);
}
