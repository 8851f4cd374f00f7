/* Each line is a whole phrase, so that it can be translated and can stand alone. */
#include "config.h"

#include "core/analysis/lanes/neighbours.h"
#include "core/model/names.h"
#include "gui/timeline/caption.h"
#include "gui/timeline/ticks.h"

#include <glib/gi18n.h>

#define MOST_WAITERS_NAMED 6

typedef struct {
  const TlScene *scene;
  GString *text;
  GPtrArray *words; /* freed at the end */
} Writer;

G_GNUC_PRINTF(2, 3) static void line(Writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (writer->text->len > 0)
    g_string_append_c(writer->text, '\n');
  g_string_append_vprintf(writer->text, format, arguments);
  va_end(arguments);
}

static const char *word(Writer *writer, char *text) {
  g_ptr_array_add(writer->words, text);
  return text;
}

static const char *length(Writer *writer, TlTime time) {
  return word(writer, tl_time_format(time));
}

static const char *name(Writer *writer, TlLaneId lane) {
  return tl_rows_name(writer->scene->rows, lane);
}

static const char *object_name(Writer *writer, TlObjectId object) {
  return name(writer, tl_lanes_of_object(writer->scene->rows->lanes, object));
}

static const char *instant(Writer *writer, TlTime time) {
  const TlScene *scene = writer->scene;
  return word(writer, tl_ticks_instant(time, tl_scene_time_of_pixels(scene, scene->visible, 1)));
}

static const char *place(Writer *writer, TlStackId stack) {
  const TlRun *run = tl_scene_run(writer->scene);
  TlFrameId frame = tl_run_stack(run, stack)->user_frame;
  if (!frame)
    return _("an unknown place");
  const char *location = word(writer, tl_run_location_name(run, frame));
  const char *function = tl_run_frame(run, frame)->function;
  if (!function)
    return location;
  /* Translators: a source line, and the function that it is in. */
  return word(writer, g_strdup_printf(_("%s in %s"), location,
                                      word(writer, tl_run_function_name(run, frame))));
}

static void write_ending(Writer *writer, const TlWait *wait) {
  if (wait->waker) {
    line(writer, _("Woken by %s at %s"), name(writer, wait->waker),
         place(writer, wait->waker_stack));
    line(writer, _("Ran %s after the signal"), length(writer, wait->end - wait->signal));
  } else if (wait->outcome == TL_OUTCOME_UNFINISHED) {
    line(writer, "%s", _("Never ended"));
  } else if (wait->outcome == TL_OUTCOME_INTERRUPTED) {
    line(writer, "%s", _("Interrupted"));
  } else if (wait->object) {
    line(writer, "%s",
         wait->outcome == TL_OUTCOME_TIMED_OUT ? _("Timed out") : _("Its waker was not seen"));
  }
}

static void write_wait(Writer *writer, TlThreadId thread, const TlWait *wait) {
  const char *who = name(writer, thread), *how_long = length(writer, wait->end - wait->start);
  if (tl_wait_is_gap(wait)) {
    line(writer,
         wait->state == TL_STATE_READY ? _("%s was kept off the processors for about %s")
                                       : _("%s was not observed for %s"),
         who, how_long);
    return;
  }
  if (!wait->object)
    line(writer, _("%s was blocked for %s"), who, how_long);
  else if (wait->state == TL_STATE_SPINNING)
    line(writer, _("%s spun for %s on %s"), who, how_long, object_name(writer, wait->object));
  else
    line(writer, _("%s waited %s for %s"), who, how_long, object_name(writer, wait->object));
  line(writer, _("At %s"), place(writer, wait->stack));
  write_ending(writer, wait);
}

static void write_segment(Writer *writer, const TlSegment *segment) {
  const char *who = name(writer, segment->thread);
  const char *how_long = length(writer, segment->end - segment->start);
  switch (segment->category) {
  case TL_CATEGORY_IMPACT:
    line(writer, _("Impact: %s kept %s waiting %s for %s"), who, name(writer, segment->other),
         how_long, object_name(writer, segment->object));
    line(writer, _("Signalled at %s"), place(writer, segment->stack));
    line(writer, _("Waited at %s"), place(writer, segment->other_stack));
    break;
  case TL_CATEGORY_OVERHEAD:
    line(writer, _("Overhead: %s took %s to get going"), who, how_long);
    if (segment->object)
      line(writer, _("Waited for %s at %s"), object_name(writer, segment->object),
           place(writer, segment->stack));
    if (segment->other)
      line(writer, segment->object ? _("Woken by %s at %s") : _("Created by %s at %s"),
           name(writer, segment->other), place(writer, segment->other_stack));
    break;
  case TL_CATEGORY_BLOCKING:
    line(writer, _("Blocking: %s was blocked for %s"), who, how_long);
    line(writer, _("At %s"), place(writer, segment->stack));
    break;
  default:
    line(writer, _("Cruise: %s held nobody up for %s"), who, how_long);
  }
  if (segment->state != TL_STATE_RUNNING && segment->category != TL_CATEGORY_OVERHEAD)
    line(writer, _("State: %s"), tl_term_label(TL_TERMS_STATE, segment->state));
}

/* Who waits for an object at an instant, and who holds it. */
static void write_queue(Writer *writer, TlLaneId lane, TlTime time) {
  const TlScene *scene = writer->scene;
  TlStretch hold = tl_track_at(tl_scene_track(scene, TL_LAYER_HOLDERS, lane), time);
  if (hold.value)
    line(writer, _("Held by %s for %s"), name(writer, hold.value),
         length(writer, hold.end - hold.start));

  g_autoptr(GArray) waiters =
      tl_neighbours_waiters(tl_scene_run(scene), scene->layers[TL_LAYER_ACTIVITY],
                            tl_scene_lane(scene, lane)->object, time);
  g_autoptr(GString) names = g_string_new(NULL);
  for (guint i = 0; i < MIN(waiters->len, MOST_WAITERS_NAMED + 1); i++)
    g_string_append_printf(
        names, "%s%s", i ? ", " : "",
        i < MOST_WAITERS_NAMED ? name(writer, g_array_index(waiters, TlThreadId, i)) : "…");
  if (waiters->len > 0)
    line(writer, ngettext("%u waiter: %s", "%u waiters: %s", waiters->len), waiters->len,
         names->str);
}

static void write_lane(Writer *writer, TlLaneId id) {
  const TlScene *scene = writer->scene;
  const TlLane *lane = tl_scene_lane(scene, id);
  line(writer, "%s", name(writer, id));
  if (lane->members) {
    line(writer,
         lane->object ? ngettext("%u object", "%u objects", lane->members)
                      : ngettext("%u thread", "%u threads", lane->members),
         lane->members);
  } else if (lane->object) {
    const TlObject *object = tl_run_object(tl_scene_run(scene), lane->object);
    line(writer, "%s", tl_term_label(TL_TERMS_OBJECT_TYPE, object->type));
    line(writer, ngettext("%lu wait, of %s", "%lu waits, %s in all", object->waits),
         (unsigned long)object->waits, length(writer, object->wait_time));
  } else if (scene->layers[TL_LAYER_ACTIVITY]) {
    TlMix mix = tl_track_mix(tl_scene_track(scene, TL_LAYER_ACTIVITY, id), TL_RANGE_ALL);
    line(writer, _("Ran %s, waited %s, blocked %s"), length(writer, mix.time[TL_ACTIVITY_RUNNING]),
         length(writer, mix.time[TL_ACTIVITY_WAITING] + mix.time[TL_ACTIVITY_SPINNING]),
         length(writer, mix.time[TL_ACTIVITY_BLOCKED]));
  }

  uint32_t longest = tl_track_highest_value(tl_scene_track(scene, TL_LAYER_QUEUES, id));
  if (longest)
    line(writer, _("Longest queue: %u"), longest);
  const TlTrack *path = tl_scene_track(scene, TL_LAYER_PATH, id);
  if (path)
    line(writer, _("%s of the critical path"), length(writer, tl_track_busy_time(path)));
}

static void write_concurrency(Writer *writer, TlTime time) {
  TlStretch step =
      tl_track_at(tl_scene_track(writer->scene, TL_LAYER_CONCURRENCY, TL_LANE_WHOLE), time);
  if (step.channel == TL_CHANNEL_NONE)
    return;
  line(writer, "%s", tl_term_label(TL_TERMS_CLASS, step.channel - 1U));
  line(
      writer,
      ngettext("%u thread running or ready at %s", "%u threads running or ready at %s", step.value),
      step.value, instant(writer, time));
}

char *tl_caption_describe(const TlScene *scene, const TlHit *hit) {
  g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
  Writer writer = {scene, g_string_new(NULL), words};
  const TlSelection *item = &hit->selection;
  if (item->kind == TL_SELECTED_WAIT)
    write_wait(&writer, item->thread, &item->wait);
  else if (item->kind == TL_SELECTED_SEGMENT)
    write_segment(&writer, &item->segment);
  else if (hit->lane != TL_LANE_WHOLE)
    write_lane(&writer, hit->lane);
  else if (hit->zone == TL_ZONE_CONCURRENCY || hit->zone == TL_ZONE_OVERVIEW)
    write_concurrency(&writer, hit->time);
  else if (hit->zone == TL_ZONE_SPANS && item->place.thread)
    line(&writer, _("A span of %s in %s. Click to see its critical path."),
         length(&writer, tl_place_length(item->place)), name(&writer, item->place.thread));
  else if (hit->zone == TL_ZONE_RULER)
    line(&writer, "%s", instant(&writer, hit->time));

  if (tl_scene_lane(scene, hit->lane)->kind == TL_LANE_OBJECT && hit->time >= 0)
    write_queue(&writer, hit->lane, hit->time);
  if (item->kind == TL_SELECTED_WAIT || item->kind == TL_SELECTED_SEGMENT)
    line(&writer, _("Began at %s"), instant(&writer, item->place.range.start));
  return g_string_free(writer.text, writer.text->len == 0);
}
