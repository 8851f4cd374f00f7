#include "config.h"

#include "core/report/span-sheets.h"

#include "core/model/names.h"

#include <glib/gi18n.h>

#define MOST_CAUSES 5
#define EACH_KIND(kind, kinds)                                                                     \
  for (const TlSpanKind *(kind) = (const TlSpanKind *)(kinds)->data;                               \
       (kind) < (const TlSpanKind *)(kinds)->data + (kinds)->len; (kind)++)

static TlCell name_of(TlSheet *sheet, const TlRun *run, const TlSpanKind *kind) {
  return tl_sheet_text(sheet, tl_run_object_name(run, kind->object));
}

static TlCell place_of(TlSheet *sheet, const TlRun *run, TlStackId stack) {
  return tl_sheet_text(
      sheet, stack ? tl_run_location_name(run, tl_run_stack(run, stack)->user_frame) : NULL);
}

TlSheet *tl_span_kinds_sheet(const TlRun *run, const GArray *kinds) {
  TlSheet *sheet = tl_sheet_new(_("Spans"), (TlColumn[]){{"name", _("Kind")},
                                                         {"count", _("Count")},
                                                         {"rate", _("Per second")},
                                                         {"median_ns", _("Median")},
                                                         {"p99_ns", _("99th")},
                                                         {"longest_ns", _("Longest")},
                                                         {"longest_start_ns", _("Starting at")},
                                                         {"longest_thread_id", _("In thread")},
                                                         {NULL}});
  EACH_KIND(kind, kinds)
  tl_sheet_add_row(sheet,
                   (TlCell[]){name_of(sheet, run, kind), tl_cell_integer((int64_t)kind->count),
                              tl_cell_ratio((double)kind->count, (double)run->wall / TL_SECOND),
                              tl_cell_time(kind->median), tl_cell_time(kind->p99),
                              tl_cell_time(tl_place_length(kind->longest)),
                              tl_cell_time(kind->longest.range.start),
                              tl_cell_integer(kind->longest.thread)},
                   (TlSheetLink){.place = kind->longest});
  return sheet;
}

TlSheet *tl_span_causes_sheet(const TlRun *run, const GArray *kinds) {
  TlSheet *sheet = tl_sheet_new(_("The Slowest Percent Against the Rest"),
                                (TlColumn[]){{"name", _("Kind")},
                                             {"cause", _("Time spent on")},
                                             {"waited_at", _("Waited at")},
                                             {"signalled_at", _("Signalled at")},
                                             {"typical_ns", _("The rest")},
                                             {"slow_ns", _("Slowest")},
                                             {NULL}});
  EACH_KIND(kind, kinds) {
    for (guint i = 0; i < MIN(kind->causes->len, MOST_CAUSES); i++) {
      const TlSpanCause *cause = &g_array_index(kind->causes, TlSpanCause, i);
      char *what = cause->object ? tl_run_object_name(run, cause->object)
                                 : g_strdup(tl_term_keyword(TL_TERMS_STATE, cause->state));
      tl_sheet_add_row(
          sheet,
          (TlCell[]){name_of(sheet, run, kind), tl_sheet_text(sheet, what),
                     place_of(sheet, run, cause->stack), place_of(sheet, run, cause->waker_stack),
                     tl_cell_time(cause->typical), tl_cell_time(cause->slow)},
          (TlSheetLink){cause->waker_stack ? cause->waker_stack : cause->stack, cause->object});
    }
  }
  return sheet;
}

TlSheet *tl_span_histogram_sheet(const TlRun *run, const GArray *kinds) {
  TlSheet *sheet = tl_sheet_new(
      _("Lengths"),
      (TlColumn[]){{"name", _("Kind")}, {"below_ns", _("Below")}, {"count", _("Count")}, {NULL}});
  sheet->first_part = 2;
  sheet->n_parts = 1;
  EACH_KIND(kind, kinds)
  for (unsigned i = 0; i < TL_SPAN_BUCKETS; i++)
    if (kind->buckets[i])
      tl_sheet_add_row(sheet,
                       (TlCell[]){name_of(sheet, run, kind), tl_cell_time(TL_MICROSECOND << i),
                                  tl_cell_integer((int64_t)kind->buckets[i])},
                       (TlSheetLink){0});
  return sheet;
}
