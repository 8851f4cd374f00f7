/* A row of swatches that wraps when narrow. Each explains its term when hovered or focused. */
#pragma once

#include "core/model/terms.h"

#include <gtk/gtk.h>

typedef enum {
  TL_LEGEND_CATEGORIES = 1 << 0,
  TL_LEGEND_CLASSES = 1 << 1,
  TL_LEGEND_STATES = 1 << 2,
} TlLegendParts;

GtkWidget *tl_legend_new(TlLegendParts parts);
/* One translated sentence on a category, state or class. */
const char *tl_legend_explain(TlTerms terms, unsigned value);
