/* Saves a snapshot of a flight recording whenever it has a span that took too long. */
#pragma once

#include "core/record/run-notes.h"

#define TL_MOST_ALARM_SNAPSHOTS 20

typedef struct TlSpanAlarm TlSpanAlarm;

/* Looks at the run in folder from a thread of the lowest priority, which also calls say. Returns
 * NULL if the activity sets no threshold. */
TlSpanAlarm *tl_span_alarm_start(const char *folder, const TlRunNotes *notes,
                                 void (*say)(const char *));
void tl_span_alarm_stop(TlSpanAlarm *alarm);
