#include "config.h"

#include "core/report/named-sheets.h"

#include "core/report/openmp-sheets.h"
#include "core/report/span-sheets.h"

#include <glib/gi18n.h>

static TlSheet *findings_sheet(const TlRun *run) {
  TlSheet *sheet = tl_sheet_new(_("Findings"), (TlColumn[]){{"position", "#"},
                                                            {"kind", _("Kind")},
                                                            {"gain_ns", _("Gain")},
                                                            {"text", _("Finding")},
                                                            {NULL}});
  for (guint i = 0; i < run->findings->len; i++) {
    const TlFinding *finding = &g_array_index(run->findings, TlFinding, i);
    tl_sheet_add_row(sheet,
                     (TlCell[]){tl_cell_integer(finding->position), tl_cell_text(finding->kind),
                                tl_cell_known_time(finding->gain), tl_cell_text(finding->text)},
                     (TlSheetLink){finding->stack, finding->object});
  }
  return sheet;
}

static TlSheet *openmp_sheet(const TlRun *run) {
  return tl_openmp_runs_sheet(&run, &run->command, 1);
}

static const struct Maker {
  const char *name;
  TlSheet *(*of_run)(const TlRun *run);
  TlSheet *(*of_spans)(const TlRun *run, const GArray *kinds);
} makers[] = {
    {"finding", findings_sheet},
    {"region", tl_openmp_regions_sheet},
    {"openmp", openmp_sheet},
    {"openmp-thread", tl_openmp_threads_sheet},
    {"scaling", tl_openmp_scaling_sheet},
    {"span", NULL, tl_span_kinds_sheet},
    {"span-cause", NULL, tl_span_causes_sheet},
    {"span-length", NULL, tl_span_histogram_sheet},
};

static const struct Maker *find(const char *name) {
  for (size_t i = 0; name && i < G_N_ELEMENTS(makers); i++) {
    g_autofree char *plural = g_strconcat(makers[i].name, "s", NULL);
    if (!g_ascii_strcasecmp(name, makers[i].name) || !g_ascii_strcasecmp(name, plural))
      return &makers[i];
  }
  return NULL;
}

bool tl_named_sheet_exists(const char *name) {
  return find(name);
}

TlSheet *tl_named_sheet_new(const char *name, const TlRun *run) {
  const struct Maker *maker = find(name);
  g_autoptr(GArray) kinds = maker->of_spans ? tl_spans_summarise(run) : NULL;
  return kinds ? maker->of_spans(run, kinds) : maker->of_run(run);
}
