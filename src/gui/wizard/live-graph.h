/* The concurrency of a running program over its last half minute, in the colours of the classes. */
#pragma once

#include "core/record/recording.h"

#include <gtk/gtk.h>

#define TL_TYPE_LIVE_GRAPH (tl_live_graph_get_type())
G_DECLARE_FINAL_TYPE(TlLiveGraph, tl_live_graph, TL, LIVE_GRAPH, GtkWidget)

/* The time since the last sample is drawn like this one; time spent paused is left blank. */
void tl_live_graph_add(TlLiveGraph *self, const TlRecordingProgress *progress);
void tl_live_graph_clear(TlLiveGraph *self);
