#include "config.h"

#include "gui/what-if/lever.h"

#include "core/model/names.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  TlChange change;
  GtkWidget *control; /* a switch, or a scale in powers of two */
  double neutral;
} Lever;

GArray *tl_lever_changes_for(const TlRun *run, const TlSelection *selection) {
  GArray *changes = g_array_new(false, false, sizeof(TlChange));
  TlObjectType type = tl_run_object(run, selection->object)->type;
  for (TlChangeKind kind = TL_CHANGE_REMOVE; selection->object && kind <= TL_CHANGE_BALANCE; kind++)
    if (tl_change_applies(kind, type) &&
        (kind != TL_CHANGE_REMOVE || tl_object_type_takes_impact(type)))
      g_array_append_vals(changes, &(TlChange){kind, selection->object, .amount = 1}, 1);
  const char *function = tl_run_user_frame(run, selection->stack)->function;
  if (function)
    g_array_append_vals(changes, &(TlChange){TL_CHANGE_FASTER, 0, function, 1}, 1);
  if (selection->thread && !changes->len)
    g_array_append_vals(changes,
                        &(TlChange){TL_CHANGE_FASTER_THREAD, selection->thread, .amount = 1}, 1);
  return changes;
}

static double amount_at(const Lever *lever, double position) {
  bool whole = lever->change.kind == TL_CHANGE_SPLIT || lever->change.kind == TL_CHANGE_CPUS;
  return whole ? round(exp2(position)) : round(10 * exp2(position)) / 10;
}

static char *format_amount(GtkScale *scale, double position, void *data) {
  const Lever *lever = data;
  bool whole = lever->change.kind == TL_CHANGE_SPLIT || lever->change.kind == TL_CHANGE_CPUS;
  return g_strdup_printf(whole ? "%.0f" : "%.1f×", amount_at(lever, position));
}

static char *describe(const TlRun *run, const TlChange *change) {
  g_autofree char *name = change->kind == TL_CHANGE_FASTER ? g_utf8_make_valid(change->function, -1)
                          : change->kind == TL_CHANGE_FASTER_THREAD
                              ? tl_run_thread_name(run, change->id)
                              : tl_run_object_name(run, change->id);
  switch (change->kind) {
  case TL_CHANGE_REMOVE:
    return g_strdup_printf(_("Remove %s"), name);
  case TL_CHANGE_SPLIT:
    return g_strdup_printf(_("Split %s into"), name);
  case TL_CHANGE_SHORTEN:
    return g_strdup_printf(_("Speed up what is done under %s"), name);
  case TL_CHANGE_BALANCE:
    return g_strdup_printf(_("Balance %s"), name);
  case TL_CHANGE_CPUS:
    return g_strdup(_("Processors"));
  default:
    return g_strdup_printf(_("Speed up %s"), name);
  }
}

GtkWidget *tl_lever_new(const TlRun *run, TlChange change, GCallback moved, void *data) {
  Lever *lever = g_memdup2(&(Lever){change, NULL, change.amount}, sizeof *lever);
  if (change.kind == TL_CHANGE_REMOVE || change.kind == TL_CHANGE_BALANCE) {
    lever->control = g_object_new(GTK_TYPE_SWITCH, "valign", GTK_ALIGN_CENTER, NULL);
    g_signal_connect_swapped(lever->control, "notify::active", moved, data);
  } else {
    lever->control = gtk_scale_new_with_range(GTK_ORIENTATION_HORIZONTAL, 0,
                                              change.kind == TL_CHANGE_CPUS ? 8 : 5, 0.25);
    g_object_set(lever->control, "draw-value", true, "value-pos", GTK_POS_RIGHT, "width-request",
                 340, "digits", 3, NULL);
    gtk_scale_set_format_value_func(GTK_SCALE(lever->control), format_amount, lever, NULL);
    gtk_range_set_value(GTK_RANGE(lever->control), log2(change.amount));
    g_signal_connect_swapped(lever->control, "value-changed", moved, data);
  }
  g_autofree char *text = describe(run, &change);
  GtkWidget *row = g_object_new(GTK_TYPE_BOX, "spacing", 12, "height-request", 34, NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(lever->control), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 text, -1);
  gtk_box_append(GTK_BOX(row), g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "hexpand",
                                            true, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL));
  gtk_box_append(GTK_BOX(row), lever->control);
  g_object_set_data_full(G_OBJECT(row), "lever", lever, g_free);
  return row;
}

bool tl_lever_is_for(GtkWidget *row, const TlChange *change) {
  const TlChange *own = &((Lever *)g_object_get_data(G_OBJECT(row), "lever"))->change;
  return own->kind == change->kind && own->id == change->id && own->function == change->function;
}

bool tl_lever_read(GtkWidget *row, TlChange *change) {
  const Lever *lever = g_object_get_data(G_OBJECT(row), "lever");
  *change = lever->change;
  if (GTK_IS_SWITCH(lever->control))
    return gtk_switch_get_active(GTK_SWITCH(lever->control));
  change->amount = amount_at(lever, gtk_range_get_value(GTK_RANGE(lever->control)));
  return change->amount != lever->neutral;
}
