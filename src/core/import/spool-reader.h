/* Reads a spool's streams as one series of events, in order of time. It holds one chunk of each
 * stream, and a few bytes for each chunk. */
#pragma once

#include "collector/raw-format.h"
#include "core/model/units.h"

#include <gio/gio.h>

typedef struct TlSpoolReader TlSpoolReader;

typedef struct {
  TlRawEvent raw;
  TlTime time; /* later than that of the event before, so that no two tie */
  const char *payload;
  size_t payload_size;
  void **stream_data; /* for the caller's use; NULL for one of the recorder's notes */
} TlSpoolEvent;

typedef struct {
  size_t count;
  bool is_last;
  double fraction; /* of the spool, that has been read */
  TlSpoolEvent events[8192];
  uint64_t payloads[32768];
} TlSpoolBatch;

/* What the recorder's notes say of the whole run. */
typedef struct {
  TlRawBegin begin;
  int32_t target; /* 0 if Tautline did not launch it */
  bool is_window; /* the run's beginning has been trimmed off */
  bool has_end;   /* its last note is there */
  uint64_t bytes, lost, unrecorded_threads;
  uint64_t damaged;     /* places where something could not be read, so far */
  TlTime recorder_time; /* on a processor; 0 if unknown */
} TlSpoolFacts;

TlSpoolReader *tl_spool_reader_open(const char *path, GError **error);
void tl_spool_reader_free(TlSpoolReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TlSpoolReader, tl_spool_reader_free)

const TlSpoolFacts *tl_spool_reader_facts(const TlSpoolReader *reader);
/* Reads the next events, up to the note that recording was cut. A definition comes as soon as the
 * event before it in its stream has. Where part of a stream is missing, a TL_RAW_LOST stands for
 * it. Of the facts, this changes only damaged. */
void tl_spool_reader_fill(TlSpoolReader *reader, TlSpoolBatch *batch);
/* From any thread. */
TlTime tl_spool_reader_time(const TlSpoolReader *reader, uint64_t ticks);

/* The string at offset in the payload, or "" if there is none. */
const char *tl_spool_event_string(const TlSpoolEvent *event, size_t offset);
/* Copies the payload's start, and fills with zeros what it lacks. */
void tl_spool_event_read(const TlSpoolEvent *event, void *to, size_t size);
