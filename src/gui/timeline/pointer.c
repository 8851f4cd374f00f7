/* A drag works from where it began, never by adding up steps, so rounding cannot make it drift. */
#include "gui/timeline/pointer.h"

#include <math.h>

/* In logical pixels. */
#define DRAG_THRESHOLD 4
#define EDGE_REACH 4
#define PIXELS_PER_NOTCH 40
#define ZOOM_PER_NOTCH 1.5
#define PAN_PER_NOTCH 0.1
#define ROWS_PER_NOTCH 2

typedef enum {
  DRAG_NOTHING,
  DRAG_RANGE,
  DRAG_PAN,
  DRAG_WINDOW,     /* the overview's frame around what is visible */
  DRAG_NEW_WINDOW, /* elsewhere in the overview */
} Drag;

typedef struct {
  TlCanvas *canvas;
  TlScene *scene;
  Drag drag;
  bool moved;
  double x, y; /* where the drag or pinch began, and how things stood */
  TlHit hit;
  TlTime anchor;
  TlRange visible;
  double scroll;
} Pointer;

static double place_at(const Pointer *self, double x) {
  return tl_scene_place_at(self->scene, x * self->scene->scale);
}

static TlTime wall(const Pointer *self) {
  return tl_scene_run(self->scene)->wall;
}

static GtkAdjustment *lanes_adjustment(const Pointer *self) {
  return tl_canvas_adjustment(self->canvas, GTK_ORIENTATION_VERTICAL);
}

/* The far edge of the selected range if x is on one of its edges, and else -1. */
static TlTime edge_opposite(const Pointer *self, double x) {
  const TlScene *scene = self->scene;
  const TlTime edges[] = {scene->range.start, scene->range.end};
  for (int i = 0; i < 2 && edges[1] > edges[0]; i++)
    if (fabs((double)tl_scene_x_of(scene, scene->visible, edges[i]) / scene->scale - x) <=
        EDGE_REACH)
      return edges[!i];
  return -1;
}

static Drag choose_drag(const Pointer *self, GtkGesture *gesture) {
  GtkEventController *controller = GTK_EVENT_CONTROLLER(gesture);
  GdkDevice *device = gtk_event_controller_get_current_event_device(controller);
  if (self->hit.zone == TL_ZONE_OVERVIEW) {
    bool inside = tl_range_overlap(self->visible, self->hit.time, self->hit.time + 1);
    return inside && tl_viewport_length(self->visible) < wall(self) ? DRAG_WINDOW : DRAG_NEW_WINDOW;
  }
  if (gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_MIDDLE ||
      gtk_event_controller_get_current_event_state(controller) & GDK_SHIFT_MASK ||
      (device && gdk_device_get_source(device) == GDK_SOURCE_TOUCHSCREEN))
    return DRAG_PAN;
  return self->hit.time >= 0 ? DRAG_RANGE : DRAG_NOTHING;
}

static void on_drag_begin(GtkGesture *gesture, double x, double y, Pointer *self) {
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  *self = (Pointer){self->canvas, self->scene, .x = x, .y = y};
  self->hit = tl_canvas_hit(self->canvas, x, y);
  self->visible = self->scene->visible;
  self->scroll = gtk_adjustment_get_value(lanes_adjustment(self));
  self->drag = choose_drag(self, gesture);
  self->anchor = edge_opposite(self, x);
  if (self->anchor < 0)
    self->anchor = tl_viewport_time_at(self->visible, place_at(self, x));
}

static TlRange from_anchor_to(const Pointer *self, TlTime anchor, TlRange shown, double x) {
  TlTime time = tl_viewport_time_at(shown, place_at(self, x));
  time = CLAMP(time, 0, wall(self));
  return (TlRange){MIN(anchor, time), MAX(anchor, time)};
}

static void on_drag_update(GtkGesture *gesture, double dx, double dy, Pointer *self) {
  self->moved = self->moved || hypot(dx, dy) >= DRAG_THRESHOLD;
  if (!self->moved)
    return;
  double places = place_at(self, dx) - place_at(self, 0);
  TlRange whole = tl_scene_whole(self->scene);
  switch (self->drag) {
  case DRAG_RANGE:
    /* The view-state hears of it at the end, since the Profile works out each range anew. */
    self->scene->range = from_anchor_to(self, self->anchor, self->scene->visible, self->x + dx);
    gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
    break;
  case DRAG_PAN:
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->canvas), "grabbing");
    tl_canvas_show(self->canvas, tl_viewport_pan(self->visible, -places, wall(self)), false);
    gtk_adjustment_set_value(lanes_adjustment(self), self->scroll - dy);
    break;
  case DRAG_WINDOW:
    places *= (double)whole.end / (double)tl_viewport_length(self->visible);
    tl_canvas_show(self->canvas, tl_viewport_pan(self->visible, places, wall(self)), false);
    break;
  case DRAG_NEW_WINDOW:
    tl_canvas_show(self->canvas, from_anchor_to(self, self->hit.time, whole, self->x + dx), false);
    break;
  default:
    break;
  }
}

static void toggle_fold(Pointer *self, TlLaneId lane) {
  self->scene->rows->flags[lane] ^= TL_LANE_FOLDED;
  tl_canvas_rearrange(self->canvas);
}

static void click(Pointer *self) {
  const TlHit *hit = &self->hit;
  TlTime length = tl_viewport_length(self->visible), start = hit->time - length / 2;
  if (hit->zone == TL_ZONE_OVERVIEW)
    tl_canvas_show(self->canvas, (TlRange){start, start + length}, true);
  else if (hit->zone == TL_ZONE_FOLD)
    toggle_fold(self, hit->lane);
  else if (hit->zone == TL_ZONE_SPANS)
    tl_view_state_show_span(tl_canvas_state(self->canvas), hit->selection.place);
  else if (hit->zone == TL_ZONE_RULER)
    tl_view_state_set_range(tl_canvas_state(self->canvas), (TlRange){0});
  else
    tl_canvas_choose(self->canvas, hit);
}

static void on_drag_end(GtkGesture *gesture, double dx, double dy, Pointer *self) {
  TlViewState *state = tl_canvas_state(self->canvas);
  if (!self->moved) {
    click(self);
  } else if (self->drag == DRAG_RANGE) {
    tl_view_state_remember(state);
    tl_view_state_set_range(state, self->scene->range);
  }
  self->drag = DRAG_NOTHING;
  self->moved = false;
  gtk_widget_set_cursor(GTK_WIDGET(self->canvas), NULL);
}

static void on_released(GtkGesture *gesture, int count, double x, double y, Pointer *self) {
  if (count != 2)
    return;
  TlHit hit = tl_canvas_hit(self->canvas, x, y);
  if (hit.zone == TL_ZONE_NAME && tl_scene_lane(self->scene, hit.lane)->members)
    toggle_fold(self, hit.lane);
  else if (hit.zone != TL_ZONE_FOLD && hit.selection.kind != TL_SELECTED_NOTHING)
    tl_view_state_open_source(tl_canvas_state(self->canvas), &hit.selection);
}

static void on_motion(GtkEventController *controller, double x, double y, Pointer *self) {
  if (self->moved)
    return;
  tl_canvas_hover(self->canvas, x, y);
  bool on_edge = edge_opposite(self, x) >= 0 && y * self->scene->scale >= self->scene->ruler.top;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self->canvas), on_edge ? "col-resize" : NULL);
}

static void on_leave(GtkEventController *controller, Pointer *self) {
  tl_canvas_hover(self->canvas, -1, -1);
}

static gboolean on_scroll(GtkEventControllerScroll *wheel, double dx, double dy, Pointer *self) {
  GdkModifierType keys = gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(wheel));
  bool by_pixels = gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_SURFACE;
  double notches = by_pixels ? 1.0 / PIXELS_PER_NOTCH : 1;
  if (keys & GDK_CONTROL_MASK) {
    tl_canvas_zoom(self->canvas, pow(ZOOM_PER_NOTCH, -dy * notches));
  } else if (keys & GDK_SHIFT_MASK || fabs(dx) > fabs(dy)) {
    tl_canvas_pan(self->canvas, (fabs(dx) > fabs(dy) ? dx : dy) * notches * PAN_PER_NOTCH);
  } else {
    GtkAdjustment *lanes = lanes_adjustment(self);
    double step = gtk_adjustment_get_step_increment(lanes) * ROWS_PER_NOTCH;
    gtk_adjustment_set_value(lanes, gtk_adjustment_get_value(lanes) + dy * notches * step);
  }
  return true;
}

static void on_pinch_begin(GtkGesture *gesture, GdkEventSequence *sequence, Pointer *self) {
  gtk_gesture_get_bounding_box_center(gesture, &self->x, &self->y);
  self->visible = self->scene->visible;
  self->drag = DRAG_NOTHING;
  self->moved = true;
}

static void on_pinch(GtkGesture *gesture, double factor, Pointer *self) {
  double place = CLAMP(place_at(self, self->x), 0, 1);
  tl_canvas_show(self->canvas, tl_viewport_zoom(self->visible, place, factor, wall(self)), false);
}

static void on_pinch_end(GtkGesture *gesture, GdkEventSequence *sequence, Pointer *self) {
  self->moved = false;
}

static void *add(Pointer *self, void *controller) {
  gtk_widget_add_controller(GTK_WIDGET(self->canvas), controller);
  return controller;
}

void tl_pointer_attach(TlCanvas *canvas) {
  Pointer *self = g_memdup2(&(Pointer){canvas, tl_canvas_scene(canvas)}, sizeof(Pointer));
  g_object_set_data_full(G_OBJECT(canvas), "tl-pointer", self, g_free);

  g_signal_connect(add(self, gtk_gesture_click_new()), "released", G_CALLBACK(on_released), self);
  for (unsigned button = GDK_BUTTON_PRIMARY; button <= GDK_BUTTON_MIDDLE; button++)
    g_object_connect(add(self, g_object_new(GTK_TYPE_GESTURE_DRAG, "button", button, NULL)),
                     "signal::drag-begin", on_drag_begin, self, "signal::drag-update",
                     on_drag_update, self, "signal::drag-end", on_drag_end, self, NULL);
  g_object_connect(add(self, gtk_event_controller_motion_new()), "signal::enter", on_motion, self,
                   "signal::motion", on_motion, self, "signal::leave", on_leave, self, NULL);
  g_signal_connect(
      add(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES)), "scroll",
      G_CALLBACK(on_scroll), self);
  g_object_connect(add(self, gtk_gesture_zoom_new()), "signal::begin", on_pinch_begin, self,
                   "signal::scale-changed", on_pinch, self, "signal::end", on_pinch_end, self,
                   NULL);
}
