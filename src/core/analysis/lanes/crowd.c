/* A sweep over stays, which keeps the ends of those that are open. */
#include "core/analysis/lanes/crowd.h"
#include "core/model/time-heap.h"

typedef struct {
  TlTime end;
  uint32_t who;
} Elder;

struct TlCrowd {
  TlTrack *track;
  TlTimeHeap *ends;
  /* In order of arrival, those who outstay everyone that came before: each is the longest present
   * in turn. */
  GArray *elders;
  guint eldest;
};

TlCrowd *tl_crowd_new(TlTrack *track) {
  TlCrowd *crowd = g_new(TlCrowd, 1);
  *crowd = (TlCrowd){track, tl_time_heap_new(), g_array_new(false, false, sizeof(Elder)), 0};
  return crowd;
}

static void count_until(TlCrowd *crowd, TlTime time) {
  if (time <= tl_track_end(crowd->track))
    return;
  if (crowd->ends->len == 0) {
    tl_track_add(crowd->track, time, TL_CHANNEL_NONE, 0, 0);
    return;
  }
  const Elder *elders = (const Elder *)crowd->elders->data;
  while (elders[crowd->eldest].end < time)
    crowd->eldest++;
  tl_track_add(crowd->track, time, TL_CHANNEL_PRESENT, crowd->ends->len, elders[crowd->eldest].who);
}

static void leave_until(TlCrowd *crowd, TlTime time) {
  while (crowd->ends->len > 0 && tl_time_heap_first(crowd->ends)->time <= time) {
    count_until(crowd, tl_time_heap_first(crowd->ends)->time);
    tl_time_heap_remove_first(crowd->ends);
  }
}

void tl_crowd_add(TlCrowd *crowd, TlRange stay, uint32_t who) {
  leave_until(crowd, stay.start);
  count_until(crowd, stay.start);
  tl_time_heap_add(crowd->ends, stay.end, NULL);

  GArray *elders = crowd->elders;
  if (crowd->eldest > 64 && crowd->eldest > elders->len / 2) {
    g_array_remove_range(elders, 0, crowd->eldest);
    crowd->eldest = 0;
  }
  if (elders->len == 0 || g_array_index(elders, Elder, elders->len - 1).end < stay.end)
    g_array_append_vals(elders, &(Elder){stay.end, who}, 1);
}

void tl_crowd_finish(TlCrowd *crowd) {
  leave_until(crowd, TL_TIME_MAX);
  tl_time_heap_free(crowd->ends);
  g_array_unref(crowd->elders);
  g_free(crowd);
}
