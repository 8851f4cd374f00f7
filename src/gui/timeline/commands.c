/* Keys without Ctrl belong to the canvas alone, so that they can still be typed into the search. */
#include "gui/timeline/commands.h"

#include "gui/context-menu.h"
#include "gui/timeline/steps.h"

typedef struct {
  TlCanvas *canvas;
  TlScene *scene;
  TlViewState *state;
  GSimpleActionGroup *actions;
  GMenuModel *menu;
  /* The way that the steps to wakers have come, so that steps to the woken retrace it. */
  GArray *trail; /* TlHit */
  TlSelection trail_end;
} Commands;

#define COMMAND(name) static void name(GSimpleAction *action, GVariant *value, void *data)

static TlRange subject(const TlScene *scene) {
  const TlThread *thread = tl_run_thread(tl_scene_run(scene), scene->selection.thread);
  if (scene->selection.place.range.end > 0)
    return scene->selection.place.range;
  return scene->range.end > 0 ? scene->range : (TlRange){thread->created, thread->end};
}

static void jump(Commands *self, TlRange visible) {
  tl_view_state_remember(self->state);
  tl_canvas_show(self->canvas, visible, true);
}

COMMAND(zoom) {
  tl_canvas_zoom(((Commands *)data)->canvas, g_variant_get_double(value));
}

COMMAND(pan) {
  tl_canvas_pan(((Commands *)data)->canvas, g_variant_get_double(value));
}

COMMAND(fit_all) {
  jump(data, TL_RANGE_ALL);
}

COMMAND(fit_selection) {
  Commands *self = data;
  jump(self, tl_viewport_fit(subject(self->scene), tl_scene_run(self->scene)->wall));
}

COMMAND(mark_range) {
  Commands *self = data;
  TlRange range = self->scene->selection.place.range;
  tl_view_state_remember(self->state);
  tl_view_state_set_range(self->state,
                          range.end > 0 ? range : tl_view_state_now(self->state)->visible);
}

COMMAND(clear) {
  Commands *self = data;
  tl_view_state_set_range(self->state, (TlRange){0});
  tl_canvas_choose(self->canvas, &(TlHit){.time = -1});
}

COMMAND(clear_filters) {
  tl_view_state_set_filters(((Commands *)data)->state, NULL);
}

COMMAND(open_source) {
  Commands *self = data;
  if (!tl_view_state_open_source(self->state, &tl_view_state_now(self->state)->selection))
    gtk_widget_error_bell(GTK_WIDGET(self->canvas));
}

static TlThreadId focused_thread(const TlScene *scene) {
  return scene->focus_time >= 0 ? scene->selection.thread : 0;
}

COMMAND(path_to_here) {
  Commands *self = data;
  const TlScene *scene = self->scene;
  const TlThread *thread = tl_run_thread(tl_scene_run(scene), focused_thread(scene));
  /* The end of a wait, so that the path explains the wait. */
  TlTime time =
      scene->selection.kind == TL_SELECTED_WAIT ? scene->selection.wait.end : scene->focus_time + 1;
  tl_view_state_set_path_end(self->state, focused_thread(scene),
                             CLAMP(time, thread->start, thread->end));
}

static void take_step(Commands *self, TlStepKind kind, bool forwards) {
  const TlScene *scene = self->scene;
  GArray *trail = self->trail;
  if (kind != TL_STEP_CHAIN || !tl_selection_equal(&self->trail_end, &scene->selection))
    g_array_set_size(trail, 0);
  bool retrace = forwards && trail->len > 0;
  TlHit next =
      retrace ? g_array_index(trail, TlHit, trail->len - 1) : tl_steps_take(scene, kind, forwards);
  if (next.selection.kind == TL_SELECTED_NOTHING) {
    gtk_widget_error_bell(GTK_WIDGET(self->canvas));
    return;
  }
  if (retrace)
    g_array_set_size(trail, trail->len - 1);
  else if (kind == TL_STEP_CHAIN && !forwards && scene->selection.kind != TL_SELECTED_BAR)
    g_array_append_vals(trail, &(TlHit){.time = scene->focus_time, .selection = scene->selection},
                        1);
  self->trail_end = next.selection;
  tl_canvas_go_to(self->canvas, &next.selection, next.time);
}

COMMAND(step_wait) {
  take_step(data, TL_STEP_WAIT, g_variant_get_boolean(value));
}

COMMAND(step_path) {
  take_step(data, TL_STEP_PATH, g_variant_get_boolean(value));
}

COMMAND(step_chain) {
  take_step(data, TL_STEP_CHAIN, g_variant_get_boolean(value));
}

static void focus_lane(Commands *self, TlLaneId lane) {
  tl_canvas_choose(self->canvas, &(TlHit){TL_ZONE_NAME, lane, self->scene->focus_time,
                                          tl_hit_lane_selection(self->scene, lane)});
}

static void move_focus(Commands *self, int rows) {
  const TlRows *all = self->scene->rows;
  int row = all->row_of[self->scene->focus] + rows;
  if (all->shown->len > 0)
    focus_lane(self, tl_rows_get(all, CLAMP(row, 0, (int)all->shown->len - 1))->lane);
}

COMMAND(step_lane) {
  move_focus(data, g_variant_get_int32(value));
}

COMMAND(step_page) {
  const TlScene *scene = ((Commands *)data)->scene;
  move_focus(data, g_variant_get_int32(value) * MAX(scene->lanes.height / scene->row_height, 1));
}

/* Folding from a member folds its group, as in a tree. */
COMMAND(fold) {
  Commands *self = data;
  TlLaneId lane = self->scene->focus;
  uint8_t *flags = self->scene->rows->flags;
  bool folding = g_variant_get_boolean(value);
  if (folding && (!tl_scene_lane(self->scene, lane)->members || flags[lane] & TL_LANE_FOLDED))
    lane = tl_scene_lane(self->scene, lane)->parent;
  if (lane == TL_LANE_WHOLE)
    return;
  flags[lane] = (uint8_t)((flags[lane] & ~TL_LANE_FOLDED) | (folding ? TL_LANE_FOLDED : 0));
  tl_canvas_rearrange(self->canvas);
  focus_lane(self, lane);
}

COMMAND(fold_all) {
  Commands *self = data;
  tl_rows_flag_all(self->scene->rows, TL_LANE_FOLDED, g_variant_get_boolean(value));
  tl_canvas_rearrange(self->canvas);
}

COMMAND(toggle_pin) {
  Commands *self = data;
  self->scene->rows->flags[self->scene->focus] ^= TL_LANE_PINNED;
  tl_canvas_rearrange(self->canvas);
}

COMMAND(hide_lane) {
  Commands *self = data;
  TlRows *rows = self->scene->rows;
  int row = rows->row_of[self->scene->focus];
  rows->flags[self->scene->focus] |= TL_LANE_HIDDEN;
  tl_canvas_rearrange(self->canvas);
  move_focus(self, row - rows->row_of[self->scene->focus]);
}

COMMAND(show_hidden) {
  Commands *self = data;
  tl_rows_flag_all(self->scene->rows, TL_LANE_HIDDEN, false);
  tl_canvas_rearrange(self->canvas);
}

COMMAND(set_grouping) {
  Commands *self = data;
  TlScene *scene = self->scene;
  scene->arrangement.by_object = g_str_equal(g_variant_get_string(value, NULL), "object");
  scene->scroll = 0;
  tl_canvas_rearrange(self->canvas);
  tl_canvas_choose(self->canvas,
                   &(TlHit){.time = scene->focus_time, .selection = scene->selection});
}

COMMAND(swap_grouping) {
  const char *other = ((Commands *)data)->scene->arrangement.by_object ? "thread" : "object";
  g_action_group_change_action_state(G_ACTION_GROUP(((Commands *)data)->actions), "group",
                                     g_variant_new_string(other));
}

COMMAND(set_sort) {
  Commands *self = data;
  g_simple_action_set_state(action, value);
  self->scene->arrangement.sort = g_variant_get_uint32(value);
  tl_canvas_rearrange(self->canvas);
}

COMMAND(set_path_only) {
  Commands *self = data;
  g_simple_action_set_state(action, value);
  self->scene->arrangement.path_only = g_variant_get_boolean(value);
  tl_canvas_rearrange(self->canvas);
}

COMMAND(set_arrows) {
  Commands *self = data;
  g_simple_action_set_state(action, value);
  self->scene->arrows = g_variant_get_boolean(value);
  gtk_widget_queue_draw(GTK_WIDGET(self->canvas));
}

COMMAND(stop_or_resume) {
  Commands *self = data;
  TlIndexer *indexer = tl_canvas_indexer(self->canvas);
  const TlViewpoint *now = tl_view_state_now(self->state);
  if (tl_indexer_is_working(indexer))
    tl_indexer_stop(indexer);
  else
    tl_indexer_start(indexer, now->path, now->cpus);
}

static const GActionEntry entries[] = {
    {"zoom", zoom, "d"},
    {"pan", pan, "d"},
    {"fit-all", fit_all},
    {"fit-selection", fit_selection},
    {"mark-range", mark_range},
    {"clear", clear},
    {"clear-filters", clear_filters},
    {"open-source", open_source},
    {"path-to-here", path_to_here},
    {"step-wait", step_wait, "b"},
    {"step-path", step_path, "b"},
    {"step-chain", step_chain, "b"},
    {"step-lane", step_lane, "i"},
    {"step-page", step_page, "i"},
    {"fold", fold, "b"},
    {"fold-all", fold_all, "b"},
    {"pin", toggle_pin, NULL, "false"},
    {"hide", hide_lane},
    {"show-hidden", show_hidden},
    {"swap-grouping", swap_grouping},
    {"stop-or-resume", stop_or_resume},
    {"group", NULL, "s", "'thread'", set_grouping},
    {"sort", NULL, "u", "uint32 0", set_sort},
    {"path-only", NULL, NULL, "false", set_path_only},
    {"arrows", NULL, NULL, "true", set_arrows},
};

typedef struct {
  const char *trigger;
  const char *action; /* with its parameter */
} Key;

static const Key canvas_keys[] = {
    {"w", "zoom(1.5)"},
    {"s", "zoom(0.6666666666666666)"},
    {"a", "pan(-0.15)"},
    {"d", "pan(0.15)"},
    {"f", "fit-selection"},
    {"m", "mark-range"},
    {"c", "path-to-here"},
    {"g", "swap-grouping"},
    {"o", "path-only"},
    {"p", "pin"},
    {"h", "hide"},
    {"<Shift>h", "show-hidden"},
    {"Escape", "clear"},
    {"Return|KP_Enter", "open-source"},
    {"comma", "step-wait(false)"},
    {"period", "step-wait(true)"},
    {"b", "step-path(false)"},
    {"n", "step-path(true)"},
    {"bracketleft", "step-chain(false)"},
    {"bracketright", "step-chain(true)"},
    {"Up", "step-lane(-1)"},
    {"Down", "step-lane(1)"},
    {"Home", "step-lane(-1000000000)"},
    {"End", "step-lane(1000000000)"},
    {"Page_Up", "step-page(-1)"},
    {"Page_Down", "step-page(1)"},
    {"Left", "fold(true)"},
    {"Right", "fold(false)"},
    {NULL},
};

static const Key page_keys[] = {
    {"<Ctrl>plus|<Ctrl>equal|<Ctrl>KP_Add", "zoom(2.0)"},
    {"<Ctrl>minus|<Ctrl>KP_Subtract", "zoom(0.5)"},
    {"<Ctrl>0|<Ctrl>KP_0", "fit-all"},
    {NULL},
};

static void add_keys(GtkWidget *widget, const Key *keys) {
  GtkEventController *controller = gtk_shortcut_controller_new();
  for (const Key *key = keys; key->trigger; key++) {
    g_autofree char *detailed = g_strconcat("timeline.", key->action, NULL);
    g_autofree char *name = NULL;
    g_autoptr(GVariant) parameter = NULL;
    g_action_parse_detailed_name(detailed, &name, &parameter, NULL);
    GtkShortcut *shortcut = gtk_shortcut_new(gtk_shortcut_trigger_parse_string(key->trigger),
                                             gtk_named_action_new(name));
    gtk_shortcut_set_arguments(shortcut, parameter);
    gtk_shortcut_controller_add_shortcut(GTK_SHORTCUT_CONTROLLER(controller), shortcut);
  }
  gtk_widget_add_controller(widget, controller);
}

static GSimpleAction *action_named(Commands *self, const char *name) {
  return G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self->actions), name));
}

static void update_actions(Commands *self) {
  const TlScene *scene = self->scene;
  g_simple_action_set_enabled(action_named(self, "fit-selection"), subject(scene).end > 0);
  g_simple_action_set_enabled(action_named(self, "path-to-here"), focused_thread(scene) != 0);
  g_simple_action_set_enabled(action_named(self, "pin"), scene->focus != TL_LANE_WHOLE);
  g_simple_action_set_enabled(action_named(self, "hide"), scene->focus != TL_LANE_WHOLE);
  g_simple_action_set_state(
      action_named(self, "pin"),
      g_variant_new_boolean(scene->rows->flags[scene->focus] & TL_LANE_PINNED));
  g_simple_action_set_state(
      action_named(self, "group"),
      g_variant_new_string(scene->arrangement.by_object ? "object" : "thread"));
}

static void show_menu(GtkWidget *canvas, double x, double y, void *data) {
  Commands *self = data;
  const TlScene *scene = self->scene;
  gtk_widget_grab_focus(canvas);
  if (x >= 0) {
    TlHit hit = tl_canvas_hit(self->canvas, x, y);
    tl_canvas_choose(self->canvas, &hit);
  } else {
    int row = scene->rows->row_of[scene->focus];
    TlBand band =
        tl_scene_shows_row(scene, row) ? tl_scene_row_band(scene, row) : scene->path_strip;
    int left = tl_scene_x_of(scene, scene->visible, scene->focus_time);
    x = (double)CLAMP(left, scene->plot_left, scene->width) / scene->scale;
    y = (double)tl_band_bottom(band) / scene->scale;
  }
  GtkWidget *parent = gtk_widget_get_parent(canvas);
  gtk_widget_translate_coordinates(canvas, parent, x, y, &x, &y);
  tl_context_menu_show(parent, self->state, self->menu, x, y);
}

static void commands_free(void *data) {
  Commands *self = data;
  g_object_unref(self->actions);
  g_object_unref(self->menu);
  g_array_unref(self->trail);
  g_free(self);
}

void tl_commands_attach(GtkWidget *page, TlCanvas *canvas, GMenuModel *context_menu) {
  Commands *self = g_new(Commands, 1);
  *self = (Commands){canvas,
                     tl_canvas_scene(canvas),
                     tl_canvas_state(canvas),
                     g_simple_action_group_new(),
                     g_object_ref(context_menu),
                     g_array_new(false, false, sizeof(TlHit))};
  g_object_set_data_full(G_OBJECT(canvas), "tl-commands", self, commands_free);
  g_action_map_add_action_entries(G_ACTION_MAP(self->actions), entries, G_N_ELEMENTS(entries),
                                  self);
  gtk_widget_insert_action_group(page, "timeline", G_ACTION_GROUP(self->actions));
  add_keys(GTK_WIDGET(canvas), canvas_keys);
  add_keys(page, page_keys);
  tl_context_menu_attach(GTK_WIDGET(canvas), show_menu, self);
  g_signal_connect_swapped(canvas, "changed", G_CALLBACK(update_actions), self);
  update_actions(self);
}
